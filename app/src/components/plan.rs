//! A plan's progress bar, and the owner's two answers to a draft.

use leptos::{prelude::*, task::spawn_local};
use shared::{Card, PlanDecision, PlanSummary, ProblemKind, Written};

use super::{ask::Ask, button::Button};
use crate::{api, state::toasts::Toasts};

pub fn bar(plan: &PlanSummary) -> impl IntoView + use<> {
    let steps = plan
        .steps
        .iter()
        .map(|&(status, deviated)| view! { <i data-status=status.as_str() class:deviated=deviated></i> });
    view! {
        <div class="plan-bar">
            <span class="steps" aria-hidden="true">{steps.collect_view()}</span>
            <span class="key">"Plan " {plan.progress()}</span>
        </div>
    }
}

/// A decision goes by the revision that was on the page when the owner began to read, not by one
/// that an update slipped in since. The server refuses it once; after that, the newer one counts.
#[derive(Clone, Copy)]
pub struct PlanAnswers {
    path: StoredValue<String>,
    revision: Signal<i64>,
    read: RwSignal<i64>,
    pub asking: RwSignal<bool>,
    toasts: Toasts,
}

impl PlanAnswers {
    /// `task` is the task's API path.
    pub fn new(task: &str, revision: Signal<i64>) -> Self {
        let (path, read) =
            (StoredValue::new(format!("{task}/plan/decision")), RwSignal::new(revision.get_untracked()));
        Self { path, revision, read, asking: RwSignal::new(false), toasts: expect_context() }
    }

    pub fn accept(self) {
        let decision = self.decide(None);
        spawn_local(async move { _ = self.toasts.report(decision.await) });
    }

    fn decide(self, changes: Option<String>) -> impl Future<Output = api::Result<Written<Card>>> {
        let (path, decision) =
            (self.path.get_value(), PlanDecision { revision: self.read.get_untracked(), changes });
        async move {
            let answer = api::post(&path, &decision).await;
            if answer.as_ref().is_err_and(|problem| problem.error == ProblemKind::Conflict) {
                self.revision.try_get_untracked().map(|revision| self.read.try_set(revision));
            }
            answer
        }
    }

    pub fn notice(self) -> impl IntoView {
        view! {
            <Show when=move || self.read.get() != self.revision.get()>
                <p class="notice" role="status">
                    "The agent has just changed this plan. "
                    <Button quiet=true on:click=move |_| self.read.set(self.revision.get())>"I have read it"</Button>
                </p>
            </Show>
        }
    }

    pub fn buttons(self) -> impl IntoView {
        view! {
            <Button primary=true hint="A" on:click=move |_| self.accept()>"Accept plan"</Button>
            <Button hint="R" on:click=move |_| self.asking.set(true)>"Ask for changes…"</Button>
        }
    }

    pub fn form(self) -> impl IntoView {
        view! {
            <Show when=move || self.asking.get()>
                <Ask
                    key=self.path.get_value()
                    label="What should change?"
                    action="Ask for changes"
                    send=move |changes| self.decide(Some(changes))
                    on_close=move || self.asking.set(false)
                />
            </Show>
        }
    }
}
