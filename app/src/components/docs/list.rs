//! A list that keeps itself current, with further pages on request and a part that is folded away.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::{Change, Page};

use crate::{
    components::{button::Button, loaded::Loaded},
    state::remote::Remote,
};

pub struct List<T: 'static> {
    /// It ends where a query parameter can follow.
    pub path: String,
    pub is_news: fn(&Change) -> bool,
    pub row: Callback<(T,), AnyView>,
    /// What it says when it has no item.
    pub none: &'static str,
}

impl<T: Clone + PartialEq + DeserializeOwned + Send + Sync> List<T> {
    pub fn view(self) -> AnyView {
        self.from(0)
    }

    /// It is loaded once it is opened.
    pub fn folded(self, summary: &'static str) -> impl IntoView {
        let (list, opened) = (StoredValue::new(Some(self)), RwSignal::new(false));
        let wanted = Memo::new(move |_| opened.get());
        view! {
            <details class="folded" on:toggle=move |_| opened.set(true)>
                <summary class="group">{summary}</summary>
                {move || wanted.get().then(|| list.write_value().take().map(Self::view))}
            </details>
        }
    }

    fn from(self, offset: usize) -> AnyView {
        let Self { path, is_news, row, none } = self;
        let (loaded, goes_on) =
            (RwSignal::new(Page { items: Vec::<T>::new(), more: false }), RwSignal::new(false));
        let remote = Remote::reloading(
            format!("{path}offset={offset}"),
            move |page| loaded.set(page),
            move |event| is_news(&event.change),
        );
        let page = Memo::new(move |_| loaded.get());
        let next = Memo::new(move |_| page.with(|page| page.more.then_some(offset + page.items.len())));
        let path = StoredValue::new(path);
        let rest = move || {
            next.get().map(|next| match goes_on.get() {
                true => Self { path: path.get_value(), is_news, row, none: "" }.from(next),
                false => {
                    view! { <Button on:click=move |_| goes_on.set(true)>"Show more"</Button> }.into_any()
                }
            })
        };
        view! {
            <Loaded remote>
                {move || page.get().items.into_iter().map(|item| row.run((item,))).collect_view()}
                {move || (page.read().items.is_empty() && !none.is_empty()).then(|| view! { <p class="dim none">{none}</p> })}
                {rest}
            </Loaded>
        }
        .into_any()
    }
}
