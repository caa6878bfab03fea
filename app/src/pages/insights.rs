//! How a project's work has flowed.

use leptos::prelude::*;
use leptos_router::hooks::query_signal;
use shared::{Day, Insights, Project, Slug, Stage, Wait};

use super::project::ProjectPage;
use crate::{
    components::{
        chart::{self, Series},
        form::Select,
        loaded::Loaded,
        page::Header,
        words,
    },
    state::{clock::Clock, remote::Remote},
};

#[component]
pub fn InsightsPage() -> impl IntoView {
    view! { <ProjectPage page=|project| view! { <ProjectInsights project /> }.into_any() /> }
}

#[component]
fn ProjectInsights(project: Project) -> impl IntoView {
    let (chosen, choose) = query_signal::<u16>("days");
    let days = Memo::new(move |_| chosen.get().unwrap_or(30));
    let choices = [7, 30, 90, 365].map(|days| (days.to_string(), format!("Last {days} days"))).to_vec();
    view! {
        <Header title=format!("{}: insights", project.name)>
            <Select label="Period" choices value=Signal::derive(move || days.get().to_string()) on_pick=move |it: String| choose.set(it.parse().ok()) />
        </Header>
        <div class="sheet">{move || view! { <Charts slug=project.slug.clone() days=days.get() /> }}</div>
    }
}

#[component]
fn Charts(slug: Slug, days: u16) -> impl IntoView {
    let offset = -js_sys::Date::new_0().get_timezone_offset() as i32;
    let (insights, stale) = (RwSignal::new(Insights::default()), StoredValue::new(false));
    let path = format!("/projects/{slug}/insights?days={days}&utc_offset={offset}");
    let updated = move |update: &shared::LiveEvent| {
        *stale.write_value() |= update.event.project.as_ref() == Some(&slug)
    };
    let remote = Remote::new(path, move |loaded| insights.set(loaded), updated);
    // Busy agents would otherwise have it worked out many times a second.
    let clock = expect_context::<Clock>();
    Effect::new(move || {
        clock.now();
        if std::mem::take(&mut *stale.write_value()) {
            remote.reload();
        }
    });
    let shown = Memo::new(move |_| insights.get());
    view! { <Loaded remote>{move || charts(&shown.read())}</Loaded> }
}

fn charts(Insights { days, stays, waits }: &Insights) -> impl IntoView + use<> {
    let dates = || days.iter().map(|day| day.date.clone()).collect();
    let series =
        |label, value: &dyn Fn(&Day) -> f64| Series { label, values: days.iter().map(value).collect() };
    let tasks = Stage::ALL
        .iter()
        .map(|it| series(words::stage(*it), &|day| day.tasks.get(it).map_or(0.0, |count| (*count).into())));
    let waited = Wait::ALL
        .iter()
        .map(|it| series(wait(*it), &|day| day.waited.get(it).map_or(0.0, |seconds| *seconds as f64)));
    let tokens = vec![
        series("Output", &|day| day.output_tokens as f64),
        series("Input", &|day| day.input_tokens as f64),
    ];
    let whole = |count| format!("{count:.0}");
    (
        chart::by_day("Tasks by stage", dates(), tasks.collect(), whole),
        chart::lengths(
            "Time in each stage",
            stays.iter().map(|(stage, it)| (words::stage(*stage), *it)).collect(),
        ),
        chart::by_day("How long agents waited on you", dates(), waited.collect(), chart::duration),
        chart::lengths("Length of one wait", waits.iter().map(|(kind, it)| (wait(*kind), *it)).collect()),
        chart::by_day("Handoff tokens", dates(), tokens, whole),
        chart::by_day(
            "Handoff cost",
            dates(),
            vec![series("As the client reports it", &|day| day.cost_usd)],
            |usd| format!("${usd:.2}"),
        ),
    )
}

fn wait(kind: Wait) -> &'static str {
    match kind {
        Wait::Answer => "For an answer",
        Wait::Prompt => "At a prompt",
    }
}
