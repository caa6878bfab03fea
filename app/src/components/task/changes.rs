//! The Changes tab: the task's diff, with comments on its lines.

use leptos::prelude::*;
use shared::{Changes, Comment, DiffLine, FileChange, NewComment, Written};

use crate::{
    api,
    components::{
        ask::Ask,
        button::Button,
        form::Failure,
        loaded::Loaded,
        page::Empty,
        tag::{Tone, tag},
        words,
    },
    state::task::OpenTask,
};

/// Past these, a file starts folded.
const OPEN_FILES: usize = 20;
const OPEN_LINES: usize = 400;

#[component]
pub fn ChangesTab(task: OpenTask) -> impl IntoView {
    let ((changes, remote), refreshed) = (task.load_part::<Changes>("/changes"), Trigger::new());
    let about = move || {
        let Changes { branch, folder, base, files, unlisted_files } = changes.get();
        let uncommitted =
            folder.map(|folder| format!(", with what is uncommitted in {folder}")).unwrap_or_default();
        let unlisted =
            Some(unlisted_files).filter(|rest| *rest > 0).map(|rest| format!(" {rest} more are not listed."));
        format!(
            "{} on {} since {}{uncommitted}.{}",
            words::count(files.len(), "file", "files"),
            branch.as_deref().unwrap_or("no branch"),
            base.get(..8).unwrap_or_default(),
            unlisted.unwrap_or_default()
        )
    };
    let refresh = move |_| {
        remote.reload();
        refreshed.notify();
    };
    view! {
        <Loaded remote>
            <div class="row"><p class="dim grow">{about}</p><Button on:click=refresh>"Refresh"</Button></div>
            <For each=move || changes.get().files.into_iter().enumerate() key=|(_, file)| file.path.clone() let:((index, first))>
                <File task changes first refreshed starts_open={index < OPEN_FILES} />
            </For>
            <Show when=move || changes.read().files.is_empty()>
                <Empty title="No changes">"If the work is on another branch, name that under Details."</Empty>
            </Show>
        </Loaded>
    }
}

#[component]
fn File(
    task: OpenTask,
    changes: Memo<Changes>,
    first: FileChange,
    refreshed: Trigger,
    starts_open: bool,
) -> impl IntoView {
    let open = RwSignal::new(
        starts_open && first.lines.is_some_and(|(added, removed)| added + removed <= OPEN_LINES),
    );
    let file = Memo::new(move |_| {
        changes.read().files.iter().find(|file| file.path == first.path).unwrap_or(&first).clone()
    });
    let path = StoredValue::new(file.get_untracked().path);
    let was_opened = Memo::new(move |before: Option<&bool>| open.get() || before == Some(&true));
    let lines = LocalResource::new(move || {
        refreshed.track();
        let (FileChange { path, renamed_from, lines }, wanted) = (file.get(), was_opened.get());
        let from =
            renamed_from.map(|from| format!("&renamed_from={}", api::encode(&from))).unwrap_or_default();
        let path = task.path(&format!("/changes/file?path={}{from}", api::encode(&path)));
        async move {
            if wanted && lines.is_some() { api::get::<Vec<DiffLine>>(&path).await } else { Ok(Vec::new()) }
        }
    });
    let counts = move || match file.read().lines {
        Some((added, removed)) => {
            (tag(Tone::Ok, format!("+{added}")), tag(Tone::Bad, format!("−{removed}"))).into_any()
        }
        None => tag(Tone::Plain, "binary or over 1 MiB").into_any(),
    };
    let commenting = RwSignal::new(None);
    let body = move || {
        Some(match lines.get()? {
            Ok(lines) => {
                lines.into_iter().map(|it| line(task, path, commenting, it)).collect_view().into_any()
            }
            Err(problem) => view! { <Failure message=Some(problem.message) /> }.into_any(),
        })
    };
    let toggled = move |event| open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! {
        <details class="file" open=open.get_untracked() data-file=path.get_value() on:toggle=toggled>
            <summary>
                <span class="grow">{move || file.get().renamed_from.map(|from| format!("{from} → "))} {path.get_value()}</span>
                {counts}
            </summary>
            <div class="diff">{body}</div>
        </details>
    }
}

type Numbers = (Option<usize>, Option<usize>);

fn line(
    task: OpenTask,
    path: StoredValue<String>,
    commenting: RwSignal<Option<Numbers>>,
    DiffLine { old, new, pieces }: DiffLine,
) -> AnyView {
    let code =
        pieces.into_iter().map(|(text, kind)| view! { <span data-syntax=kind>{text}</span> }).collect_view();
    let (tone, sign, place) = match (old, new) {
        (None, None) => return view! { <div data-tone="plain">{code}</div> }.into_any(),
        (Some(old), None) => (Some(Tone::Bad), "−", format!("removed line {old}")),
        (None, Some(new)) => (Some(Tone::Ok), "+", format!("line {new}")),
        (Some(_), Some(new)) => (None, " ", format!("line {new}")),
    };
    let (label, place) =
        (format!("Comment on {place}"), StoredValue::new(format!("`{}`, {place}", path.read_value())));
    let send = move |text| {
        let (to, body) = (task.path("/comments"), format!("On {}: {text}", place.read_value()));
        async move { api::post::<Written<Comment>>(&to, &NewComment { body }).await }
    };
    let form = move || {
        (commenting.get() == Some((old, new))).then(|| view! {
            <div class="line-comment">
                <Ask key=task.path(&place.read_value()) label="Comment on this line" action="Send" send on_close=move || commenting.set(None) />
            </div>
        })
    };
    view! {
        <div class="code-line" data-tone=tone.map(Tone::as_str)>
            <button type="button" aria-label=label.clone() title=label on:click=move |_| commenting.set(Some((old, new)))>{new.or(old)}</button>
            <i>{sign}</i>
            <span>{code}</span>
        </div>
        {form}
    }
    .into_any()
}
