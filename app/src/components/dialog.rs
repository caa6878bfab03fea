//! A modal dialog. The browser traps the focus in it, and gives it back afterwards.

use leptos::{html, prelude::*};
use web_sys::MouseEvent;

/// Its contents exist only while it is open.
#[component]
pub fn Dialog(open: RwSignal<bool>, title: &'static str, children: ChildrenFn) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    let contents = Memo::new(move |_| open.get());
    Effect::new(move || match element.get() {
        Some(dialog) if contents.get() => _ = dialog.show_modal(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    // The event comes a frame late, when the dialog may be open again.
    let closed = move |_| open.set(element.get_untracked().is_some_and(|dialog| dialog.open()));
    // A click on the backdrop arrives at the dialog. Safari has no `closedby`.
    let dismiss = move |event: MouseEvent| {
        let Some(dialog) = element.get().filter(|it| event.target().as_ref() == Some(it)) else { return };
        let (frame, x, y) =
            (dialog.get_bounding_client_rect(), event.client_x().into(), event.client_y().into());
        open.set((frame.left()..frame.right()).contains(&x) && (frame.top()..frame.bottom()).contains(&y));
    };
    view! {
        <dialog node_ref=element aria-label=title on:close=closed on:click=dismiss>
            <h2>{title}</h2>
            {move || contents.get().then(|| children())}
        </dialog>
    }
}
