//! The Plan tab.

use leptos::prelude::*;
use shared::{PlanStep, PlanVersion, PlanView, Size, StepStatus, TodoItem};

use crate::{
    components::{
        copy::command,
        keys::shortcut,
        loaded::Loaded,
        page::Empty,
        plan::PlanAnswers,
        prose::prose,
        tag::{Tone, tag},
        time::ago,
        words,
    },
    state::task::OpenTask,
};

#[component]
pub fn PlanTab(task: OpenTask) -> impl IntoView {
    let (view, remote) = task.load_part::<PlanView>("/plan");
    let is_small = task.select(|task| task.card.size == Some(Size::S));
    let awaits = Memo::new(move |_| {
        let plan = &view.read().plan;
        !plan.steps.is_empty() && plan.accepted.is_none()
    });
    view! {
        <Loaded remote>
            {move || standing(&view.read())}
            {move || steps(view.get(), is_small.get())}
            <Show when=move || awaits.get()><Answers task view /></Show>
            {move || history(view.get().history)}
        </Loaded>
    }
}

#[component]
fn Answers(task: OpenTask, view: Memo<PlanView>) -> impl IntoView {
    let answers = PlanAnswers::new(&task.path(""), Signal::derive(move || view.read().plan.revision));
    shortcut("a", move || answers.accept());
    shortcut("r", move || answers.asking.set(true));
    view! { <div class="stack">{answers.notice()} <div class="row">{answers.buttons()}</div> {answers.form()}</div> }
}

fn standing(view: &PlanView) -> impl IntoView + use<> {
    let author = view
        .history
        .first()
        .filter(|_| !view.plan.steps.is_empty())
        .map(|latest| words::actor(&latest.author));
    let state = match view.plan.accepted.clone() {
        Some(mark) => view! { {tag(Tone::Ok, "Accepted")} <span>"by " {words::actor(&mark.by)} ", " {ago(mark.at)}</span> }.into_any(),
        None if view.plan.changes_asked => tag(Tone::Plain, "Changes asked for").into_any(),
        None => tag(Tone::Wait, "Draft").into_any(),
    };
    author.map(
        |author| view! { <div class="byline">{state} <span class="end">"written by " {author}</span></div> },
    )
}

fn steps(PlanView { plan, todo, .. }: PlanView, is_small: bool) -> AnyView {
    if !plan.steps.is_empty() {
        let current = plan.current().map(|(number, _)| number);
        let step = |(number, it)| step(number, it, if current == Some(number) { &todo } else { &[] });
        return (1..).zip(plan.steps.clone()).map(step).collect_view().into_any();
    }
    if !todo.is_empty() {
        let title =
            if is_small { "Agent's plan, not accepted" } else { "No plan yet. The agent's own todo:" };
        return view! { <h3>{title}</h3> {todo_list(&todo)} }.into_any();
    }
    view! {
        <Empty title="No plan yet">
            <p>"The agent writes one with " <code>"plan_set"</code> ". Ask it to below."</p>
            <p>"Claude Code's own todo list shows here too, once this is in its settings.json:"</p>
        </Empty>
        {command(r#"{ "env": { "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1" } }"#)}
    }
    .into_any()
}

fn step(number: usize, step: PlanStep, todo: &[TodoItem]) -> AnyView {
    let tone = match step.status {
        StepStatus::Pending => Tone::Plain,
        StepStatus::InProgress => Tone::New,
        StepStatus::Done => Tone::Ok,
        StepStatus::Blocked => Tone::Bad,
    };
    let checkpoint = step.checkpoint.map(|checkpoint| {
        let link = checkpoint.link.map(|link| match link.strip_prefix("report:") {
            Some(id) => view! { <span>"report #" {id.to_owned()}</span> }.into_any(),
            None => {
                view! { <a href=link.clone() target="_blank" rel="noopener noreferrer">{link.clone()}</a> }
                    .into_any()
            }
        });
        let conformance = checkpoint
            .deviation
            .map_or((Tone::Plain, "As planned".into()), |why| (Tone::Wait, format!("Deviation: {why}")));
        view! { <div class="byline">{tag(conformance.0, conformance.1)} {link} {ago(checkpoint.at)}</div> }
    });
    view! {
        <article class="item step">
            <div class="row"><b class="grow">{number} ". " {step.title}</b> {tag(tone, words::step_status(step.status))}</div>
            {step.details.map(prose)}
            {step.outcome.map(|outcome| view! { <p class="dim">{outcome}</p> })}
            {checkpoint}
            {(!todo.is_empty()).then(|| todo_list(todo))}
        </article>
    }
    .into_any()
}

fn todo_list(todo: &[TodoItem]) -> impl IntoView + use<> {
    let item = |item: &TodoItem| {
        let mark = match item.status {
            StepStatus::Done => "☑ ",
            StepStatus::InProgress => "Now doing: ",
            StepStatus::Pending | StepStatus::Blocked => "☐ ",
        };
        view! { <li data-status=item.status.as_str()>{mark} {item.text.clone()}</li> }
    };
    view! { <ul class="todo" aria-label="The agent's todo">{todo.iter().map(item).collect_view()}</ul> }
}

fn history(versions: Vec<PlanVersion>) -> impl IntoView {
    let version = |version: PlanVersion| {
        let titles: Vec<_> = version.steps.into_iter().map(|step| step.title).collect();
        view! {
            <li>
                <b>{words::actor(&version.author)}</b>
                {version.reason}
                {ago(version.at)}
                <p>{if titles.is_empty() { "Removed the plan".into() } else { words::numbered(&titles) }}</p>
            </li>
        }
    };
    (!versions.is_empty()).then(|| {
        view! {
            <section aria-label="Plan history">
                <h3>"History"</h3>
                <ul class="history">{versions.into_iter().map(version).collect_view()}</ul>
            </section>
        }
    })
}
