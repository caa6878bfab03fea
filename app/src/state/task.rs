//! The task that is open, and editing it.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::{
    Card, Change, Field, FieldKind, LiveEvent, ProblemKind, Role, Size, Stage, Task, TaskFields, TaskText,
    Written,
};

use super::{live::Live, remote::Remote, toasts::Toasts, turn::in_turn};
use crate::{
    api,
    components::editable::{NotSaved, Typed},
};

#[derive(Clone, Copy)]
pub struct OpenTask {
    /// As the server has it.
    stored: RwSignal<Option<Task>>,
    /// Oldest first. They are shown over whatever the server says until it has answered them.
    unanswered: RwSignal<Vec<TaskFields>>,
    shown: Memo<Option<Task>>,
    pub remote: Remote,
    path: StoredValue<String>,
    toasts: Toasts,
}

impl OpenTask {
    pub fn load(key: &str) -> Self {
        let (stored, unanswered) = (RwSignal::new(None), RwSignal::new(Vec::new()));
        let shown = Memo::new(move |_| Some(unanswered.read().iter().fold(stored.get()?, foresee)));
        let path = format!("/tasks/{}", api::encode(key));
        let remote = Remote::new(path.clone(), move |loaded| adopt(stored, loaded), |_| {});
        let key = key.to_ascii_lowercase();
        // An update carries the card, but neither the long texts nor the history.
        expect_context::<Live>().on_update(move |update: &LiveEvent| {
            let is_about_it =
                update.card.as_ref().is_some_and(|card| card.key.0 == key || card.id.to_string() == key);
            if is_about_it || matches!(update.event.change, Change::DecisionAdded { supersedes: Some(_), .. })
            {
                remote.reload();
            }
        });
        Self { stored, unanswered, shown, remote, path: StoredValue::new(path), toasts: expect_context() }
    }

    /// Follows one part of the task. Only for views that are shown once it has loaded.
    pub fn select<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&Task) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| part(self.shown.read().as_ref().expect("the task has loaded")))
    }

    /// Loads something that belongs to the task, and again whenever the task changes.
    pub fn load_part<T>(self, rest: &str) -> (Memo<T>, Remote)
    where
        T: Clone + Default + PartialEq + DeserializeOwned + Send + Sync + 'static,
    {
        let (part, id) = (RwSignal::new(T::default()), self.select(|task| task.card.id).get_untracked());
        let remote = Remote::new(self.path(rest), move |loaded| part.set(loaded), |_| {});
        expect_context::<Live>().on_update(move |update| {
            if update.card.as_ref().is_some_and(|card| card.id == id) {
                remote.reload();
            }
        });
        (Memo::new(move |_| part.get()), remote)
    }

    /// The API path of something that belongs to the task.
    pub fn path(self, rest: &str) -> String {
        format!("{}{rest}", self.path.read_value())
    }

    /// Sets `field` to `text`, provided that it still holds `base`. The new value shows at once, and
    /// the old one again if it is not saved. Others' changes to other fields are no obstacle.
    pub async fn save(self, field: Field, Typed { text, base }: Typed) -> Result<(), NotSaved> {
        let (fields, path) = (parse(field, &text)?, self.path(""));
        let Some(mut known) = self.shown.get_untracked() else { return Ok(()) };
        while known.value(field) == base {
            let guarded = format!("{path}?expected_version={}", known.card.version);
            match self.patch(guarded, fields.clone()).await {
                Ok(written) => {
                    self.toasts.warn(written);
                    return Ok(());
                }
                Err(problem) if problem.error == ProblemKind::Conflict => known = api::get(&path).await?,
                Err(problem) => return Err(problem.into()),
            }
            adopt(self.stored, known.clone());
        }
        Err(NotSaved::ChangedMeanwhile)
    }

    /// For a control with no text to lose: the last pick wins, and a refusal becomes a toast.
    pub fn pick(self, field: Field, value: &str) {
        if let Ok(fields) = parse(field, value) {
            let patched = self.patch(self.path(""), fields);
            in_turn(async move { _ = self.toasts.report(patched.await) });
        }
    }

    /// Shows `fields` at once, and sends them when it is awaited.
    fn patch(self, path: String, fields: TaskFields) -> impl Future<Output = api::Result<Written<Card>>> {
        self.unanswered.try_update(|all| all.push(fields.clone()));
        async move {
            let answer = api::patch::<Written<Card>>(&path, &fields).await;
            if let (Ok(written), Some(Some(task))) = (&answer, self.stored.try_get_untracked())
                && task.card.version < written.value.version
            {
                self.stored.set(Some(Task { card: written.value.clone(), ..foresee(task, &fields) }));
            }
            self.unanswered
                .try_update(|all| all.iter().position(|it| *it == fields).map(|at| all.remove(at)));
            answer
        }
    }
}

/// Answers overtake one another, so an older version is dropped.
fn adopt(stored: RwSignal<Option<Task>>, task: Task) {
    stored.try_update(|stored| {
        if stored.as_ref().is_none_or(|known| known.card.version <= task.card.version) {
            *stored = Some(task);
        }
    });
}

/// The task as it will look once `fields` are saved.
fn foresee(mut task: Task, fields: &TaskFields) -> Task {
    task.card.assign(fields);
    for (slot, edit) in [(&mut task.description, &fields.description), (&mut task.progress, &fields.progress)]
    {
        if let Some(text) = edit {
            *slot = text.clone().map(|text| TaskText { body: text.into(), author: Role::Owner.into() });
        }
    }
    task
}

fn parse(field: Field, text: &str) -> Result<TaskFields, NotSaved> {
    let (mut fields, text) = (TaskFields::default(), text.trim());
    match field.spec().kind {
        FieldKind::Stage => fields.stage = Stage::parse(text),
        FieldKind::Size => fields.size = Some(Size::parse(text)),
        FieldKind::Flag => fields.tracker_logged = text.parse().ok(),
        FieldKind::Tasks => fields.blocked_by = Some(Some(vec![text.into()])),
        FieldKind::Integer => {
            let number = if text.is_empty() { Ok(0) } else { text.parse() };
            fields.priority = Some(number.map_err(|_| NotSaved::Refused("Enter a whole number.".into()))?);
        }
        _ => match fields.text_mut(field) {
            Some(slot) => *slot = Some(Some(text.to_owned()).filter(|text| !text.is_empty())),
            None => fields.title = Some(text.into()),
        },
    }
    Ok(fields)
}
