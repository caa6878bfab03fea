//! Thumbnails, and the viewer that fills the screen with one.

use leptos::{prelude::*, task::spawn_local};
use shared::{Attachment, AttachmentId, Card, Review};
use web_sys::{KeyboardEvent, Url};

use crate::{
    api,
    components::{button::Button, dialog::Dialog, keys::shortcut, prose::prose},
    state::toasts::Toasts,
};

/// Those of one step, or those of none.
#[component]
pub fn Shots(review: Memo<Review>, step: Option<u32>) -> impl IntoView {
    let shots = Memo::new(move |_| {
        review.read().attachments.iter().filter(|it| it.step == step).cloned().collect::<Vec<_>>()
    });
    let (viewing, index) = (RwSignal::new(false), RwSignal::new(0));
    let view_shot = move |id: AttachmentId| {
        index.set(shots.read_untracked().iter().position(|it| it.id == id).unwrap_or(0));
        viewing.set(true);
    };
    if step.is_some() {
        shortcut("v", move || {
            shots.get_untracked().first().into_iter().for_each(|first| view_shot(first.id))
        });
    }
    let thumbnail = move |shot: Attachment| {
        let id = shot.id;
        view! { <button type="button" class="shot" on:click=move |_| view_shot(id)>{image(&shot)}</button> }
    };
    view! {
        <div class="shots" hidden=move || shots.read().is_empty()>
            <For each=move || shots.get() key=|shot| shot.id children=thumbnail />
        </div>
        <Dialog open=viewing title="Screenshot" attr:class="viewer"><Viewer shots index viewing /></Dialog>
    }
}

#[component]
fn Viewer(shots: Memo<Vec<Attachment>>, index: RwSignal<usize>, viewing: RwSignal<bool>) -> impl IntoView {
    let toasts = expect_context::<Toasts>();
    let shot = Memo::new(move |_| shots.read().get(index.get()).cloned());
    let turn = move |by: isize| {
        let count = shots.read_untracked().len().max(1) as isize;
        index.update(|index| *index = (*index as isize + by).rem_euclid(count) as usize);
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowRight" => turn(1),
        "ArrowLeft" => turn(-1),
        _ => {}
    };
    let remove = move |_| {
        let Some(path) = shot.get_untracked().map(|shot| format!("/attachments/{}", shot.id)) else { return };
        viewing.set(false);
        spawn_local(async move { _ = toasts.report::<Card>(api::delete(&path).await) });
    };
    view! {
        <figure>{move || shot.get().map(|shot| (image(&shot), shot.caption.map(|it| view! { <figcaption>{prose(it)}</figcaption> })))}</figure>
        <div class="row" on:keydown=on_key>
            <Button hint="Esc" on:click=move |_| viewing.set(false)>"Close"</Button>
            <span class="grow"></span>
            <Button hint="←" on:click=move |_| turn(-1)>"Previous"</Button>
            <span>{move || format!("{} of {}", index.get() + 1, shots.read().len())}</span>
            <Button hint="→" on:click=move |_| turn(1)>"Next"</Button>
            <span class="grow"></span>
            <Button quiet=true on:click=remove>"Remove"</Button>
        </div>
    }
}

/// An `<img>` cannot send the token, so the bytes are fetched and shown from memory.
fn image(shot: &Attachment) -> impl IntoView + use<> {
    let (source, path) = (RwSignal::new(None::<String>), format!("/attachments/{}", shot.id));
    let release = |url: Option<String>| url.into_iter().for_each(|url| _ = Url::revoke_object_url(&url));
    spawn_local(async move {
        let url = api::download(&path).await.and_then(|blob| Url::create_object_url_with_blob(&blob).ok());
        release(source.try_set(url).flatten());
    });
    on_cleanup(move || release(source.try_get_untracked().flatten()));
    let alt = shot.caption.as_ref().map(|caption| caption.text.clone()).or(shot.filename.clone());
    view! { <img src=source alt=alt.unwrap_or_else(|| format!("Screenshot {}", shot.id)) /> }
}
