//! The owner's way through the checklist: the open step, and the decisions on it.

use leptos::{prelude::*, task::spawn_local};
use shared::{Card, ProblemKind, Review, ReviewStatus, ReviewStep, StepDecision, Verdict, Written};

use crate::{
    api,
    components::keys::let_go,
    state::{task::OpenTask, toasts::Toasts},
};

#[derive(Clone, Copy)]
pub struct Walk {
    pub review: Memo<Review>,
    pub selected: RwSignal<Option<u32>>,
    /// The decision that the owner is writing words for.
    pub asking: RwSignal<Option<Verdict>>,
    /// Each step's revision when the owner last opened or loaded it. Decisions go by these, and not
    /// by one that an update slipped in since.
    seen: RwSignal<Vec<i64>>,
    pub path: StoredValue<String>,
    toasts: Toasts,
}

impl Walk {
    pub fn start(task: OpenTask, review: Memo<Review>) -> Self {
        let walk = Self {
            review,
            selected: RwSignal::new(None),
            asking: RwSignal::new(None),
            seen: RwSignal::new(Vec::new()),
            path: StoredValue::new(task.path("/review/decisions")),
            toasts: expect_context(),
        };
        walk.see_all();
        // With nothing open, a step that the agent adds or reopens is the one to look at.
        Effect::new(move || {
            let (open, count) = (walk.open_steps().first().copied(), review.read().steps.len());
            if walk.selected.get_untracked().is_none_or(|number| number as usize > count) {
                walk.select(open);
            }
        });
        walk
    }

    pub fn step(self, number: u32) -> Option<ReviewStep> {
        self.review.read().steps.get(number as usize - 1).cloned()
    }

    pub fn has_changed(self, number: u32) -> bool {
        self.step(number).map(|step| step.revision) != self.seen.read().get(number as usize - 1).copied()
    }

    pub fn select(self, number: Option<u32>) {
        self.selected.set(number);
        self.asking.set(None);
        number.into_iter().for_each(|number| self.see(number));
    }

    pub fn see(self, number: u32) {
        let Some(step) = untrack(|| self.step(number)) else { return };
        self.seen.update(|seen| {
            seen.resize(seen.len().max(number as usize), 0);
            seen[number as usize - 1] = step.revision;
        });
    }

    fn see_all(self) {
        if let Some(seen) =
            self.review.try_with_untracked(|it| it.steps.iter().map(|step| step.revision).collect())
        {
            self.seen.set(seen);
        }
    }

    pub fn step_by(self, by: i32) {
        let_go();
        let (count, from) =
            (self.review.read_untracked().steps.len() as u32, self.selected.get_untracked().unwrap_or(0));
        self.select((count > 0).then(|| from.saturating_add_signed(by).clamp(1, count)));
    }

    pub fn ask(self, verdict: Verdict) {
        self.asking.set(self.selected.get_untracked().map(|_| verdict));
    }

    pub fn accept(self) {
        self.accept_these(self.selected.get_untracked().as_slice());
    }

    pub fn accept_all(self) {
        self.accept_these(&untrack(|| self.open_steps()));
    }

    fn accept_these(self, steps: &[u32]) {
        if !steps.is_empty() {
            let decided = self.decide(steps, Verdict::Accept, None);
            spawn_local(async move { _ = self.toasts.report(decided.await) });
        }
    }

    /// An acceptance goes on to the next open step at once, and back if it is refused.
    pub fn decide(
        self,
        steps: &[u32],
        verdict: Verdict,
        text: Option<String>,
    ) -> impl Future<Output = api::Result<Written<Card>>> + use<> {
        let seen = |step: u32| self.seen.read_untracked().get(step as usize - 1).copied().unwrap_or(0);
        let decisions: Vec<_> = steps
            .iter()
            .map(|&step| StepDecision { step, revision: seen(step), verdict, text: text.clone() })
            .collect();
        let (path, from) = (self.path.get_value(), self.selected.get_untracked());
        let others = untrack(|| self.open_steps()).into_iter().filter(|open| !steps.contains(open));
        let next = others.min_by_key(|open| (Some(*open) < from, *open));
        if verdict == Verdict::Accept {
            self.select(next);
        }
        async move {
            let answer = api::post(&path, &decisions).await;
            match (&answer, self.selected.is_disposed()) {
                (Ok(_), false) if verdict == Verdict::Reject => self.select(next),
                (Err(problem), false) => {
                    self.selected.set(from);
                    if problem.error == ProblemKind::Conflict {
                        self.see_all();
                    }
                }
                _ => {}
            }
            answer
        }
    }

    fn open_steps(self) -> Vec<u32> {
        (1..)
            .zip(&self.review.read().steps)
            .filter(|(_, step)| step.status == ReviewStatus::Open)
            .map(|(number, _)| number)
            .collect()
    }
}
