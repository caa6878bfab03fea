//! Reading and answering the owner's comments.

use shared::{Comment, CommentId, Role, delivery_outlook};

use super::prelude::*;
use crate::{
    domain::comments::{self, Conversation, Read, Thread},
    hooks::wording,
};

/// Read a task's comments, oldest first: the owner's, with whether they were delivered and read, and agents' replies.
#[derive(Deserialize, JsonSchema)]
pub struct CommentsList {
    task: String,
    #[serde(default)]
    unread_only: bool,
    #[serde(flatten)]
    paged: Paged,
}

impl Tool for CommentsList {
    const NAME: &str = "comments_list";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (thread, window) = (Thread::Task(self.task), self.paged.window(100));
        let Conversation { comments, recipient } =
            comments::conversation(&call.app, &call.caller(), &thread, self.unread_only, false, window)
                .await?;
        if comments.items.is_empty() {
            return Ok(answer::empty(
                window.offset,
                if self.unread_only { "No unread comments." } else { "No comments." },
            ));
        }
        let waits =
            |it: &Comment| it.author.role == Role::Owner && it.delivered.is_none() && it.read.is_none();
        let outlook = comments
            .items
            .iter()
            .any(waits)
            .then(|| format!("\nDelivery: {}", delivery_outlook(recipient.as_ref())));
        let outlook = outlook.unwrap_or_default();
        Ok(answer::list(Self::NAME, &comments, window.offset, &outlook, entry) + &outlook)
    }
}

fn entry(comment: &Comment) -> String {
    let state = match (comment.author.role, &comment.read, &comment.delivered) {
        (_, Some(read), _) => format!("read by {}", read.by),
        (Role::Agent, None, _) => "unread by the owner".into(),
        (Role::Owner, None, Some(delivered)) => {
            format!("delivered {} to {}", answer::time(&delivered.at), delivered.by)
        }
        (Role::Owner, None, None) => "sent".into(),
    };
    let answers = comment.in_reply_to.map(|id| format!(", in reply to #{id}")).unwrap_or_default();
    let Comment { id, author, created_at, body, .. } = comment;
    format!(
        "#{id} by {author}{answers}, {} · {state}\n{}",
        answer::time(created_at),
        answer::quote(&body.text)
    )
}

/// Reply to the owner. It marks the comment that it answers as read, or without in_reply_to all on the task.
#[derive(Deserialize, JsonSchema)]
pub struct CommentAdd {
    /// Not needed with in_reply_to
    task: Option<String>,
    /// Markdown, up to 4000 characters
    body: String,
    /// Id of the owner's comment
    in_reply_to: Option<i64>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for CommentAdd {
    const NAME: &str = "comment_add";
    const EFFECT: Effect = Effect::Adds;

    async fn run(self, call: Call) -> Result<String> {
        let (caller, answers) = (self.who.caller(&call)?, self.in_reply_to.map(CommentId));
        let added = comments::reply(&call.app, caller, given(self.task), &self.body, answers).await?;
        Ok(answer::written(added, |(comment, read)| {
            let thread =
                read.task.as_ref().map_or("your thread with the owner".into(), |task| format!("**{task}**"));
            let marked = marked(&read).map(|marked| format!(" {marked}")).unwrap_or_default();
            format!("Comment #{} added to {thread}.{marked}", comment.id)
        }))
    }
}

/// Mark the owner's comments as read once you have handled them: one by comment_id, or all on a task.
#[derive(Deserialize, JsonSchema)]
pub struct CommentAck {
    comment_id: Option<i64>,
    task: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for CommentAck {
    const NAME: &str = "comment_ack";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let caller = self.who.caller(&call)?;
        let read = comments::acknowledge(&call.app, caller, self.comment_id.map(CommentId), given(self.task))
            .await?;
        Ok(answer::written(read, |read| {
            marked(&read).unwrap_or_else(|| "No changes: nothing was unread.".into())
        }))
    }
}

fn marked(read: &Read) -> Option<String> {
    let marked =
        format!("Marked as read: {}.", read.comments.iter().take(100).map(|id| format!("#{id}")).join(", "));
    let unseen = match read.unseen.len() {
        0 => String::new(),
        1..=4 => format!(
            "\nNo hook had brought you these, so check that you have seen them:\n{}",
            read.unseen.iter().map(wording::letter).join("\n")
        ),
        many => format!("\nNo hook had brought you {many} of them. Read them with comments_list."),
    };
    (!read.comments.is_empty()).then(|| marked + &unseen)
}
