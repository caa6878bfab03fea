//! Editing a text that has versions. A save that meets a newer one merges the two, and waits for another look.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use shared::{Current, Edits, Markdown, Merged, Preview, Problem};

use crate::{
    api,
    components::{
        form::{Form, Submission},
        prose::prose,
    },
    state::draft::draft,
};

/// A value as it is typed, and as it was.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Typed {
    pub text: String,
    pub base: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft<F> {
    pub version: u32,
    pub body: Typed,
    /// The short values beside it.
    pub fields: F,
}

#[derive(Clone, Copy)]
pub struct Editor {
    draft: RwSignal<Draft<Vec<Typed>>>,
    submission: Submission,
    notice: RwSignal<Option<String>>,
    on_close: Callback<()>,
}

impl Typed {
    fn of(base: String) -> Self {
        Self { text: base.clone(), base }
    }

    /// So that a value which was left alone undoes nobody's change to it.
    pub fn if_changed(self) -> Option<String> {
        (self.text != self.base).then_some(self.text)
    }
}

impl Editor {
    /// What was typed under `key` before and not saved comes back.
    pub fn open(
        key: String,
        version: u32,
        body: String,
        fields: &[String],
        on_close: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let draft = draft::<Draft<Vec<Typed>>>(key);
        let is_untouched =
            draft.with_untracked(|it| it.fields.iter().chain([&it.body]).all(|it| it.text == it.base));
        if is_untouched {
            draft.set(Draft {
                version,
                body: Typed::of(body),
                fields: fields.iter().cloned().map(Typed::of).collect(),
            });
        }
        Self {
            draft,
            submission: Submission::new(),
            notice: RwSignal::default(),
            on_close: Callback::new(move |()| on_close()),
        }
    }

    pub fn value(self, field: usize) -> Signal<String> {
        Signal::derive(move || {
            self.draft.read().fields.get(field).map(|it| it.text.clone()).unwrap_or_default()
        })
    }

    pub fn set(self, field: usize, text: String) {
        self.draft
            .update(|draft| draft.fields.get_mut(field).into_iter().for_each(|it| it.text.clone_from(&text)));
    }

    pub fn input(
        self,
        field: usize,
        label: &'static str,
        kind: &'static str,
        placeholder: &'static str,
    ) -> impl IntoView {
        let on_input = move |event| self.set(field, event_target_value(&event));
        view! {
            <label class="labelled">
                <span>{label}</span>
                <input type=kind placeholder=placeholder autocomplete="off" prop:value=self.value(field) on:input=on_input />
            </label>
        }
    }

    pub fn characters(self) -> usize {
        self.draft.read().body.text.trim().chars().count()
    }

    pub fn refuse(self, why: &str) {
        self.submission.error.set(Some(why.into()));
    }

    pub fn save<const N: usize, F: Future<Output = api::Result<()>> + 'static>(
        self,
        send: impl FnOnce(Draft<[Typed; N]>) -> F,
    ) {
        let Draft { version, body, fields } = self.draft.get_untracked();
        if self.notice.read_untracked().is_some() && body.text.lines().any(|line| line == Merged::MARK) {
            return self.refuse("The text still holds both sides of a conflict. Keep what is right, and remove the marker lines.");
        }
        let sent = send(Draft {
            version,
            body,
            fields: std::array::from_fn(|at| fields.get(at).cloned().unwrap_or_default()),
        });
        let saved = async move {
            match sent.await {
                Err(Problem { current: Some(current), .. }) => self.merge(*current).await,
                saved => saved.map(|()| self.close()),
            }
        };
        self.submission.run(saved, drop);
    }

    async fn merge(self, Current { version, text: theirs }: Current) -> api::Result<()> {
        let merged = loop {
            let Typed { text: mine, base } = self.draft.get_untracked().body;
            let edits = Edits { base, mine, theirs: theirs.clone() };
            let merged: Merged = api::post("/text/merge", &edits).await?;
            // The owner may have typed on meanwhile.
            if self.draft.read_untracked().body.text == edits.mine {
                break merged;
            }
        };
        self.draft.update(|draft| {
            (draft.version, draft.body) = (version, Typed { text: merged.text, base: theirs })
        });
        let what = match merged.conflicts {
            0 => "Their changes are merged into your text. Look it over, then save again.".into(),
            _ => format!(
                "You both changed the same lines, and both versions are in the text, after “{}”. Keep what is right, then save again.",
                Merged::MARK
            ),
        };
        self.notice
            .try_set(Some(format!("Not saved yet: someone else saved while you were editing. {what}")));
        Ok(())
    }

    pub fn close(self) {
        self.draft.set(Draft::default());
        self.on_close.try_run(());
    }
}

/// The children are its short fields.
#[component]
pub fn EditorForm(
    editor: Editor,
    label: &'static str,
    #[prop(into)] on_save: Callback<()>,
    #[prop(optional)] previews: bool,
    #[prop(optional)] placeholder: &'static str,
    children: Children,
) -> impl IntoView {
    let text = Memo::new(move |_| editor.draft.read().body.text.clone());
    let on_input = move |event| editor.draft.update(|draft| draft.body.text = event_target_value(&event));
    view! {
        <Form submission=editor.submission action="Save" on_submit=on_save on_cancel=move || editor.close()>
            <div class="field-row">{children()}</div>
            {move || editor.notice.get().map(|notice| view! { <p class="notice" role="alert">{notice}</p> })}
            <div class="writing" class:with-preview=previews>
                <textarea class="code tall" aria-label=label placeholder=placeholder prop:value=move || text.get() on:input=on_input></textarea>
                {previews.then(|| preview(text))}
            </div>
        </Form>
    }
}

fn preview(text: Memo<String>) -> impl IntoView {
    let rendered = LocalResource::new(move || {
        let preview = Preview { text: text.get() };
        async move { api::post::<Markdown>("/text/preview", &preview).await.ok() }
    });
    view! { <section class="document" aria-label="Preview" tabindex="0">{move || rendered.get().flatten().map(prose)}</section> }
}
