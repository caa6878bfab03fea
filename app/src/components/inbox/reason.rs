//! One reason of a row: what it is about, and its usual answers.

use leptos::{prelude::*, task::spawn_local};
use leptos_router::hooks::{use_navigate, use_query_map};
use shared::{Card, Comment, Mute, NewComment, Question, Reason, TaskFields, TaskId, Written};

use crate::{
    api,
    components::{
        ask::Ask, button::Button, form::Select, keys::shortcut_when, panel::has_panel, plan::PlanAnswers,
        question::QuestionForm, words,
    },
    state::{inbox::Entry, toasts::Toasts},
};

const SNOOZES: [(u16, &str); 3] = [(60, "For an hour"), (4 * 60, "For four hours"), (24 * 60, "For a day")];

#[derive(Clone, Copy)]
struct Actions {
    reason: Reason,
    /// The task's API path.
    task: StoredValue<String>,
    plan: PlanAnswers,
    replying: RwSignal<bool>,
    open: Callback<()>,
    toasts: Toasts,
}

impl Actions {
    fn path(self, rest: &str) -> String {
        format!("{}{rest}", self.task.read_value())
    }

    /// What `A` does.
    fn agree(self) {
        let (task, toasts) = (self.path(""), self.toasts);
        match self.reason {
            Reason::Plan => self.plan.accept(),
            Reason::Reply => spawn_local(async move {
                api::act(&format!("{task}/comments/read"))
                    .await
                    .unwrap_or_else(|problem| toasts.fail(problem.message));
            }),
            Reason::NotLogged => spawn_local(async move {
                toasts.report::<Card>(
                    api::patch(&task, &TaskFields { tracker_logged: Some(true), ..TaskFields::default() })
                        .await,
                );
            }),
            Reason::Question | Reason::Review | Reason::Waiting | Reason::Warning => {}
        }
    }

    /// What `R` does.
    fn write(self) {
        if self.reason == Reason::Plan { self.plan.asking } else { self.replying }.set(true);
    }

    fn mute(self, minutes: Option<u16>) {
        let path = self.path(&format!("/muted/{}", self.reason));
        spawn_local(async move { _ = self.toasts.report::<Card>(api::put(&path, &Mute { minutes }).await) });
    }

    fn buttons(self) -> AnyView {
        let agree = move |label| view! { <Button primary=true hint="A" on:click=move |_| self.agree()>{label}</Button> };
        let write = move |primary, label| view! { <Button primary hint="R" on:click=move |_| self.write()>{label}</Button> };
        match self.reason {
            Reason::Question => ().into_any(),
            Reason::Plan => self.plan.buttons().into_any(),
            Reason::Review => view! { <Button primary=true hint="↵" on:click=move |_| self.open.run(())>"Review it"</Button> }.into_any(),
            Reason::Reply => (agree("Mark as read"), write(false, "Reply…")).into_any(),
            Reason::Waiting => write(true, "Write an answer…").into_any(),
            Reason::Warning => write(false, "Tell the agent…").into_any(),
            Reason::NotLogged => agree("Mark as logged").into_any(),
        }
    }
}

fn about(Entry { card, detail }: &Entry, reason: Reason) -> String {
    let parts = match reason {
        Reason::Question => Vec::new(),
        Reason::Plan => return words::numbered(&detail.plan_steps),
        Reason::Warning => return card.attention.warnings.join(" "),
        Reason::Review => vec![detail.report.clone()],
        Reason::Reply => return detail.replies.join("\n"),
        // A bare "owner" says nothing that the tag does not.
        Reason::Waiting => {
            let report = detail.report.clone().filter(|_| !card.has(Reason::Review));
            vec![
                card.waiting_on.clone().filter(|who| who.contains(' ')),
                report,
                card.next_step.as_ref().map(|it| format!("Next: {it}")),
            ]
        }
        Reason::NotLogged => vec![Some(format!(
            "The work is not logged in {}.",
            card.issue().as_deref().unwrap_or("the tracker")
        ))],
    };
    parts.into_iter().flatten().collect::<Vec<_>>().join(" — ")
}

/// With `has_keys`, the page's keys act on this reason.
#[component]
pub fn ReasonLine(
    entry: Memo<Entry>,
    reason: Reason,
    writing: RwSignal<Option<TaskId>>,
    has_keys: Memo<bool>,
) -> impl IntoView {
    let key = entry.read_untracked().card.key.clone();
    let (task, navigate, query) = (format!("/tasks/{key}"), use_navigate(), use_query_map());
    let tab = if matches!(reason, Reason::Plan | Reason::Review) { reason.as_str() } else { "overview" };
    let actions = Actions {
        reason,
        plan: PlanAnswers::new(&task, Signal::derive(move || entry.read().detail.plan_revision)),
        task: StoredValue::new(task),
        replying: RwSignal::new(false),
        open: Callback::new(move |()| navigate(&format!("/inbox?task={key}&tab={tab}"), Default::default())),
        toasts: expect_context(),
    };
    let id = entry.read_untracked().card.id;
    Effect::new(move |was_writing: Option<bool>| {
        let is_writing = actions.replying.get() || actions.plan.asking.get();
        if is_writing || was_writing == Some(true) && writing.get_untracked() == Some(id) {
            writing.set(is_writing.then_some(id));
        }
        is_writing
    });
    // An open panel has keys of its own.
    let listens = move || has_keys.get_untracked() && !has_panel(&query.read_untracked());
    shortcut_when("a", listens, move || actions.agree());
    shortcut_when("r", listens, move || actions.write());
    shortcut_when("e", listens, move || actions.mute(None));
    shortcut_when("s", listens, move || actions.mute(Some(SNOOZES[0].0)));
    shortcut_when("Enter", listens, move || actions.open.run(()));

    let snoozes = SNOOZES.iter().map(|(minutes, label)| (minutes.to_string(), (*label).to_owned()));
    let snoozes = words::none_or("Snooze…", snoozes);
    let reply = move |body| {
        let path = actions.path("/comments");
        async move { api::post::<Written<Comment>>(&path, &NewComment { body }).await }
    };
    let is_a_question = reason == Reason::Question;
    // The question that is being answered stays, whatever becomes of it.
    let question =
        Memo::new(move |shown: Option<&Option<Question>>| match shown.filter(|_| actions.replying.get()) {
            Some(shown) => shown.clone(),
            None => entry.read().card.attention.questions.first().filter(|_| is_a_question).cloned(),
        });
    view! {
        <div class="reason" class:has-keys=has_keys data-reason=reason.as_str()>
            <p class="about">{move || about(&entry.read(), reason)}</p>
            {move || question.get().map(|question| view! { <QuestionForm task=actions.path("") question writing=actions.replying listens=Signal::derive(listens) /> })}
            {(reason == Reason::Plan).then(|| actions.plan.notice())}
            <div class="row">
                {actions.buttons()}
                <span class="grow"></span>
                <Select label="Snooze" choices=snoozes value="" on_pick=move |it: String| it.parse().into_iter().for_each(|it| actions.mute(Some(it))) />
                <Button quiet=true hint="E" on:click=move |_| actions.mute(None)>"Dismiss"</Button>
            </div>
            {actions.plan.form()}
            <Show when=move || actions.replying.get() && !is_a_question>
                <Ask key=actions.path("/comments") label="Write to the agent" action="Send" send=reply on_close=move || actions.replying.set(false) />
            </Show>
        </div>
    }
}
