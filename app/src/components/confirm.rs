//! The second confirmation that widening agents' access on live takes.

use leptos::prelude::*;
use shared::{Problem, ProblemKind};

use super::{button::Button, dialog::Dialog};
use crate::api;

type Answer = futures::channel::oneshot::Sender<()>;

#[derive(Clone, Copy)]
pub struct Confirmer {
    open: RwSignal<bool>,
    question: RwSignal<String>,
    answer: StoredValue<Option<Answer>>,
}

impl Confirmer {
    pub fn new() -> Self {
        Self { open: RwSignal::new(false), question: RwSignal::default(), answer: StoredValue::default() }
    }

    /// Sends `request`, which is given the query parameter to add. If the server holds that it
    /// widens access, the owner is asked, and it is sent again.
    pub async fn send<T, F: Future<Output = api::Result<T>>>(
        self,
        request: impl Fn(&'static str) -> F,
    ) -> api::Result<T> {
        let widening = match request("confirm=false").await {
            Err(Problem { error: ProblemKind::Unconfirmed, message, .. }) => message,
            settled => return settled,
        };
        let (answer, agreed) = futures::channel::oneshot::channel();
        self.question
            .set(widening.lines().filter(|line| line.starts_with("On ")).collect::<Vec<_>>().join("\n"));
        self.answer.set_value(Some(answer));
        self.open.set(true);
        match agreed.await {
            Ok(()) => request("confirm=true").await,
            Err(_) => Err(Problem {
                current: None,
                error: ProblemKind::Unconfirmed,
                message: "Not confirmed, so nothing changed.".into(),
            }),
        }
    }
}

#[component]
pub fn ConfirmDialog() -> impl IntoView {
    let Confirmer { open, question, answer } = expect_context();
    Effect::new(move || {
        if !open.get() {
            answer.set_value(None);
        }
    });
    let agree = move |_| {
        _ = answer.write_value().take().map(|answer| answer.send(()));
        open.set(false);
    };
    view! {
        <Dialog open title="Widen agents' access on live?">
            <p class="notice lines">{question}</p>
            <div class="actions">
                <Button on:click=move |_| open.set(false)>"Keep it as it is"</Button>
                <Button on:click=agree>"Widen access"</Button>
            </div>
        </Dialog>
    }
}
