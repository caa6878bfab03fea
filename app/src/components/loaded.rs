//! Showing something once its data has come.

use leptos::prelude::*;

use super::page::Empty;
use crate::state::remote::{Load, Remote};

#[component]
pub fn Loaded(remote: Remote, children: ChildrenFn) -> impl IntoView {
    move || match remote.load.get() {
        Load::Pending => ().into_any(),
        Load::Done => children().into_any(),
        Load::Failed(problem) => {
            view! { <Empty title="This could not be loaded">{problem.message}</Empty> }.into_any()
        }
    }
}
