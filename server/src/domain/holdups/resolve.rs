//! The owner's side.

use shared::{Allowance, Choice, Holdups, Resolution, limits};

use super::{Open, Verdict};
use crate::{
    domain::{App, Caller, comments, text::Door},
    error::{Error, Result},
};

pub fn list(app: &App, caller: &Caller) -> Result<Holdups> {
    caller.must_be_owner("see what agents ask for")?;
    Ok(app.holdups.shown())
}

pub async fn resolve(
    app: &App,
    caller: Caller,
    id: &str,
    Resolution { choice, text }: Resolution,
) -> Result<()> {
    caller.must_be_owner("answer an agent's request")?;
    let door = Door::global(app).await?;
    let text = match door.block("text", limits::NOTE) {
        rule if choice == Choice::Reply => rule.required(&text.unwrap_or_default())?,
        rule => rule.optional(text)?.unwrap_or_default(),
    };
    let gone = || {
        Error::conflict(
            "That is no longer open, or cannot be answered that way. It may have been answered in its terminal.",
        )
    };
    let open = app.holdups.remove(|open| open.shown.id == id && open.shown.choices.contains(&choice));
    let Open { shown, request, waiter, .. } = open.ok_or_else(gone)?;
    let call = shown.parts.first().map(|part| part.text.clone()).unwrap_or_default();

    let letter = match (choice, waiter, request) {
        (Choice::Dismiss, ..) => return Ok(()),
        (_, Some(waiter), request) => {
            let verdict = match choice {
                Choice::Allow | Choice::AllowForSession => Verdict::Allow,
                Choice::Reply => {
                    Verdict::Deny(format!("The owner answered on the relaybay board instead: {text}"))
                }
                _ => Verdict::Deny(format!("The owner denied this on the relaybay board. {text}")),
            };
            waiter.send(verdict).map_err(|_| gone())?;
            if let Some(request) = request.filter(|_| choice == Choice::AllowForSession) {
                let allowance = Allowance { id: shown.id, session: shown.session, command: call };
                app.holdups.0.send_modify(|table| table.allowed.push((allowance, request)));
            }
            return Ok(());
        }
        // The call's own text stays out of the comment, which is stored.
        (Choice::Allow, None, Some(request)) => {
            app.holdups.0.send_modify(|table| table.passes.push(request));
            format!(
                "I allow the call that the guard refused as request {id}, once. Make exactly that call again."
            )
        }
        (Choice::Deny, None, _) => {
            format!("I do not allow the call that the guard refused as request {id}. {text}")
        }
        _ => text,
    };
    app.write(caller, async move |w| comments::tell_session(w, shown.session, letter).await).await.map(drop)
}

pub fn revoke(app: &App, caller: &Caller, id: &str) -> Result<()> {
    caller.must_be_owner("revoke an allowance")?;
    app.holdups.0.send_modify(|table| table.allowed.retain(|(allowance, _)| allowance.id != id));
    Ok(())
}
