//! Taking a task, and asking the owner about one.

use shared::Question;

use super::{prelude::*, task_reads::in_full};
use crate::{
    domain::{
        questions, sessions,
        tasks::{self, Wanted},
    },
    error::Error,
};

/// Take a task so that no other agent does, and get its brief: the one named, or the project's first ready one in plan.
#[derive(Deserialize, JsonSchema)]
pub struct TaskClaim {
    task: Option<String>,
    /// That of your folder by default
    project: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for TaskClaim {
    const NAME: &str = "task_claim";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let caller = self.who.caller(&call)?;
        let wanted = match (given(self.task), given(self.project)) {
            (Some(task), _) => Wanted::Task(task),
            (None, Some(project)) => Wanted::FirstReadyIn(project),
            (None, None) => {
                let own = sessions::project_of_caller(&call.app, &caller, call.cwd.as_deref()).await?;
                Wanted::FirstReadyIn(
                    own.ok_or_else(|| {
                        Error::invalid("Your folder is in no project. Pass `task` or `project`.")
                    })?
                    .0,
                )
            }
        };
        let claimed = tasks::claim(&call.app, caller, wanted).await?;
        let said = match &claimed.value {
            None => "No task is ready: each one in plan is blocked or has a live session.".into(),
            Some(card) => {
                let brief = in_full(&tasks::get(&call.app, &card.key.0, 2).await?);
                format!("Claimed {}.\n\n{}", answer::task(card), answer::part("task_get", brief, None))
            }
        };
        Ok(answer::written(claimed, |_| said))
    }
}

/// Ask the owner a question. The answer comes as an owner comment and wakes you, so end your turn or do other work.
#[derive(Deserialize, JsonSchema)]
pub struct QuestionAsk {
    task: String,
    question: String,
    /// Up to 9 short answers to pick from
    #[serde(default)]
    options: Vec<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for QuestionAsk {
    const NAME: &str = "question_ask";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let question = Question { text: self.question, options: self.options, asker: None };
        let asked = questions::ask(&call.app, self.who.caller(&call)?, self.task, question).await?;
        Ok(answer::written(asked, |card| {
            format!(
                "The question is in the owner's Inbox. The answer will come as a comment on **{}**.",
                card.key
            )
        }))
    }
}
