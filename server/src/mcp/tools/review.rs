//! The review checklist and its screenshots.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use shared::{Attachment, AttachmentId, Card, Review, ReviewStep, ReviewSummary, Role};

use super::prelude::*;
use crate::{
    domain::{
        attachments::{self, Attached, NewAttachment, Source},
        review::{self, StepEdit},
    },
    error::Error,
    mcp::arguments::Step,
};

/// Such as `1/3 accepted, 1 rejected`.
pub fn state(review: ReviewSummary) -> String {
    format!("{} accepted, {} rejected", review.progress(), review.rejected)
}

fn saved((card, changed): (Card, bool)) -> String {
    let state = card.review.map_or("no steps".into(), state);
    format!("{} Review of **{}**: {state}.", if changed { "Saved." } else { "No changes." }, card.key)
}

/// Write what the owner should check, before you move the task to review or test. It replaces the checklist; a
/// changed step is open again. Decisions reach you as comments.
#[derive(Deserialize, JsonSchema)]
pub struct ReviewStepsSet {
    task: String,
    /// Up to 50; details say what to check, how and why
    steps: Vec<Step>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for ReviewStepsSet {
    const NAME: &str = "review_steps_set";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let steps = self.steps.into_iter().map_into().collect();
        Ok(answer::written(review::set(&call.app, self.who.caller(&call)?, self.task, steps).await?, saved))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Reopen {
    Open,
}

/// Reopen a review step after a fix, or change its text. Only the owner accepts or rejects one.
#[derive(Deserialize, JsonSchema)]
pub struct ReviewStepUpdate {
    task: String,
    /// Its number, from 1
    step: u32,
    title: Option<String>,
    details: Option<String>,
    status: Option<Reopen>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for ReviewStepUpdate {
    const NAME: &str = "review_step_update";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let edit = StepEdit {
            step: self.step,
            title: given(self.title),
            details: edit(self.details),
            reopen: self.status.is_some(),
        };
        Ok(answer::written(
            review::update_step(&call.app, self.who.caller(&call)?, self.task, edit).await?,
            saved,
        ))
    }
}

/// Read a task's review checklist, with each step's status, screenshots and the owner's comments.
#[derive(Deserialize, JsonSchema)]
pub struct ReviewGet {
    task: String,
    /// The character to go on from, after a cut
    offset: Option<u32>,
}

impl Tool for ReviewGet {
    const NAME: &str = "review_get";
    const EFFECT: Effect = Effect::Reads;

    async fn run(self, call: Call) -> Result<String> {
        let (card, review) = review::get(&call.app, &self.task).await?;
        let head = match card.review {
            Some(summary) => format!("# Review of {}: {}\nAgents wrote the steps.", card.key, state(summary)),
            None => format!("{} has no review checklist. Write one with review_steps_set.", card.key),
        };
        let steps = (1..).zip(&review.steps).map(|(number, step)| entry(number, step, &review));
        let loose = review.attachments.iter().filter(|it| it.step.is_none()).map(screenshot).join("\n");
        let loose = (!loose.is_empty()).then(|| format!("## Screenshots of no step\n{loose}"));
        Ok(answer::part(
            Self::NAME,
            std::iter::once(head).chain(steps).chain(loose).join("\n\n"),
            self.offset,
        ))
    }
}

fn entry(number: u32, step: &ReviewStep, review: &Review) -> String {
    let decided =
        step.decided.as_ref().map(|mark| format!(" — {} by owner {}", step.status, answer::time(&mark.at)));
    let head = format!("{number}. [{}] {}{}", step.status, step.title, decided.unwrap_or_default());
    let details = step.details.as_ref().map(|details| answer::quote(&details.text));
    let screenshots = review.attachments.iter().filter(|it| it.step == Some(number)).map(screenshot);
    let comments = review.comments.iter().filter(|it| it.step == Some(number));
    let comments = comments.map(|it| format!("- owner comment #{}: {}", it.id, answer::line(&it.body.text)));
    std::iter::once(head).chain(details).chain(screenshots).chain(comments).join("\n")
}

fn screenshot(it: &Attachment) -> String {
    let caption =
        it.caption.as_ref().map(|caption| format!(": {}", answer::line(&caption.text))).unwrap_or_default();
    let from_owner = (it.author.role == Role::Owner)
        .then(|| format!(" (from the owner; read relaybay://attachment/{})", it.id));
    format!("- {}{caption}{}", named(it), from_owner.unwrap_or_default())
}

fn named(it: &Attachment) -> String {
    format!("screenshot #{} ({}, {} KB)", it.id, it.media_type, it.bytes.unsigned_abs().div_ceil(1024))
}

/// Attach a PNG, JPEG, WebP or GIF screenshot to a task or a review step. Pass path or content_base64.
#[derive(Deserialize, JsonSchema)]
pub struct AttachFile {
    task: String,
    /// Absolute, inside the project's repository or the temp folder
    path: Option<String>,
    content_base64: Option<String>,
    filename: Option<String>,
    /// The review step's number
    step: Option<u32>,
    caption: Option<String>,
    #[serde(flatten)]
    who: Who,
}

impl Tool for AttachFile {
    const NAME: &str = "attach_file";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let source = match (given(self.path), given(self.content_base64)) {
            (Some(path), None) => Source::Path(path),
            (None, Some(content)) => Source::Bytes(decode(&content)?),
            _ => return Err(Error::invalid("Pass exactly one of `path` and `content_base64`.")),
        };
        let new = NewAttachment {
            source,
            filename: given(self.filename),
            step: self.step,
            caption: given(self.caption),
        };
        let attached = attachments::attach(&call.app, self.who.caller(&call)?, self.task, new).await?;
        Ok(answer::written(attached, |Attached { card, attachment, was_there }| {
            let step = attachment.step.map(|step| format!(", step {step}")).unwrap_or_default();
            match was_there {
                true => format!(
                    "The same image is already on **{}**{step}, as {}. It is stored once.",
                    card.key,
                    named(&attachment)
                ),
                false => format!("Attached {} to **{}**{step}.", named(&attachment), card.key),
            }
        }))
    }
}

/// Also as a data URL, and wrapped in lines as `base64` prints it.
fn decode(content: &str) -> Result<Vec<u8>> {
    const ANY_PADDING: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let encoded: String =
        content.rsplit(";base64,").next().unwrap_or_default().split_ascii_whitespace().collect();
    let decoded = GeneralPurpose::new(&alphabet::STANDARD, ANY_PADDING).decode(encoded);
    decoded.map_err(|error| {
        Error::invalid(format!(
            "`content_base64` is not base64: {error} Encode the file again, or pass `path`."
        ))
    })
}

/// Change a screenshot's caption.
#[derive(Deserialize, JsonSchema)]
pub struct AttachmentCaption {
    attachment_id: i64,
    /// Markdown; "-" clears it
    caption: String,
    #[serde(flatten)]
    who: Who,
}

impl Tool for AttachmentCaption {
    const NAME: &str = "attachment_caption";
    const EFFECT: Effect = Effect::Sets;

    async fn run(self, call: Call) -> Result<String> {
        let id = AttachmentId(self.attachment_id);
        let set = attachments::set_caption(&call.app, self.who.caller(&call)?, id, given(Some(self.caption)))
            .await?;
        Ok(answer::written(set, |card| format!("Saved the caption of screenshot #{id} on **{}**.", card.key)))
    }
}
