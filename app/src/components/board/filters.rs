//! The bar above the columns that narrows them.

use leptos::{html, prelude::*};
use leptos_router::{NavigateOptions, hooks::use_navigate};
use shared::{SessionId, Size};

use super::{Desk, walking};
use crate::{
    components::{commands::command, form::Select, words},
    state::{filter::Filter, sessions::Sessions},
};

#[component]
pub fn Filters(desk: Desk) -> impl IntoView {
    let (filter, navigate, sessions) = (desk.filter, use_navigate(), expect_context::<Sessions>());
    let show = Callback::new(move |filter: Filter| {
        let options = NavigateOptions { replace: true, scroll: false, ..NavigateOptions::default() };
        navigate(&filter.url(&desk.path.read_value(), None), options);
    });
    let search = NodeRef::<html::Input>::new();
    command(
        "Filter the board",
        "/",
        || true,
        move || search.get().iter().for_each(|input| _ = input.focus()),
    );
    // While the owner types, the URL follows the box and lags behind it.
    Effect::new(move || {
        let text = filter.get().text;
        search.get().iter().filter(|it| it.matches(":focus") == Ok(false)).for_each(|it| it.set_value(&text));
    });
    let leave = move |event: web_sys::KeyboardEvent| {
        if ["Enter", "Escape", "ArrowDown"].contains(&event.key().as_str()) {
            event.prevent_default();
            _ = search.get_untracked().map(|input| input.blur());
            walking::visit(desk, walking::first(desk).filter(|_| event.key() != "Escape"));
        }
    };

    let switch = move |label: &'static str, part: fn(&mut Filter) -> &mut bool| {
        let flip = move || {
            let mut filter = filter.get_untracked();
            *part(&mut filter) ^= true;
            show.run(filter);
        };
        command(format!("Filter: {label}"), "", || true, flip);
        let is_on = move || part(&mut filter.get()).to_string();
        view! { <button class="btn" aria-pressed=is_on on:click=move |_| flip()>{label}</button> }
    };
    let agents = Memo::new(move |_| {
        let ids = sessions.ids(|it| !it.tasks.is_empty() || Some(it.id) == filter.read().agent);
        let named =
            ids.into_iter().filter_map(|id| Some((id.to_string(), sessions.get(id).get_untracked()?.name)));
        words::none_or("Any agent", named)
    });
    let agent = Signal::derive(move || filter.read().agent.map(|id| id.to_string()).unwrap_or_default());
    let pick_agent =
        move |id: String| show.run(Filter { agent: id.parse().ok().map(SessionId), ..filter.get() });
    let sizes = words::size_choices("Any size");
    let size = Signal::derive(move || filter.read().size.map(|size| size.to_string()).unwrap_or_default());
    view! {
        <search class="filters" aria-label="Filters" on:change=leave_menu>
            <input
                type="search"
                aria-label="Filter by text"
                placeholder="Filter"
                node_ref=search
                on:keydown=leave
                on:input=move |event| show.run(Filter { text: event_target_value(&event), ..filter.get() })
            />
            {switch("Needs me", |it| &mut it.needs_me)}
            {switch("Blocked", |it| &mut it.blocked)}
            {move || view! { <Select label="Filter by agent" choices=agents.get() value=agent on_pick=pick_agent /> }}
            <Select label="Filter by size" choices=sizes value=size on_pick=move |it: String| show.run(Filter { size: Size::parse(&it), ..filter.get() }) />
            <Show when=move || *filter.read() != Filter::default()><a class="btn quiet" href=desk.path.get_value()>"Clear filters"</a></Show>
        </search>
    }
}

/// A menu that kept the focus would take the board's keys.
fn leave_menu(event: web_sys::Event) {
    _ = event_target::<web_sys::HtmlElement>(&event).blur();
}
