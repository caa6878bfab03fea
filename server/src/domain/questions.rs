//! An agent's questions to the owner. They stay on the card until they are answered.

use itertools::Itertools;
use shared::{Card, Change, NewDecision, Question, Reason, Reply, Stage, Written, excerpt, limits};

use super::{App, Caller, comments, decisions, inbox, sessions, tasks, text::Door};
use crate::error::{Error, Result};

pub async fn ask(
    app: &App,
    caller: Caller,
    task: String,
    Question { text, options, .. }: Question,
) -> Result<Written<Card>> {
    let door = Door::of_task(app, &task).await?;
    let text = door.block("question", limits::QUESTION).required(&text)?;
    if options.len() > limits::OPTIONS {
        return Err(Error::invalid(format!(
            "`options` has {} items and the limit is {}.",
            options.len(),
            limits::OPTIONS
        )));
    }
    let options: Vec<_> =
        options.iter().map(|option| door.line("options", limits::TITLE).required(option)).try_collect()?;
    let options = options.into_iter().unique().collect();

    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let question = Question { text, options, asker: w.actor.session.filter(|_| w.linked) };
        let open = &mut card.attention.questions;
        open.retain(|earlier| earlier.text != question.text);
        if open.len() >= limits::OPTIONS || card.stage == Stage::Done {
            return Err(Error::conflict(format!(
                "{} is done, or has {} open questions already. Use comment_add.",
                card.key,
                limits::OPTIONS
            )));
        }
        let summary = excerpt(&question.text, limits::TITLE);
        open.push(question);
        inbox::raise(w, &mut card, Reason::Question);
        tasks::store(w, &mut card).await?;
        w.log(&card, Change::QuestionAsked { summary }).await?;
        sessions::work_on(w, &mut card).await?;
        Ok(card)
    })
    .await
}

pub async fn answer(app: &App, caller: Caller, task: String, reply: Reply) -> Result<Written<Card>> {
    caller.must_be_owner("answer a question")?;
    let door = Door::of_task(app, &task).await?;
    let door = if reply.keep_as_decision { door.thorough() } else { door };
    let answer = door.block("answer", limits::NOTE).required(&reply.answer)?;
    app.write(caller, async move |w| {
        let mut card = w.task(&task).await?;
        let Some(asked) = card.attention.questions.extract_if(.., |open| open.text == reply.question).next()
        else {
            return Err(Error::conflict("That question is no longer open."));
        };
        inbox::answer_about(&mut card, Reason::Question);
        tasks::store(w, &mut card).await?;
        let question = excerpt(&asked.text, limits::REMARK);
        let letter = format!("You asked: “{question}”\n\nMy answer: {answer}");
        if let Some(asker) =
            asked.asker.filter(|asker| card.session.as_ref().is_none_or(|bound| bound.id != *asker))
        {
            comments::tell_session(w, asker, format!("On {}. {letter}", card.key)).await?;
        }
        let comment = comments::tell(w, &card, letter.into()).await?;
        if reply.keep_as_decision {
            let decision = NewDecision {
                text: format!(
                    "{} — {answer}",
                    door.block("question", limits::QUESTION).required(&asked.text)?
                ),
                task: Some(card.key.to_string()),
                decided_by: Some("owner".into()),
                source: Some(format!("comment:{comment}")),
                supersedes: None,
            };
            decisions::insert(w, &card.project.0, decision).await?;
        }
        Ok(card)
    })
    .await
}
