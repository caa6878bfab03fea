//! One-time codes that sign a browser in, so that no token goes in a URL.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use shared::{ProblemKind, Role, SignInCode, SignedIn};

use super::App;
use crate::{
    error::{Error, Result},
    home::random_secret,
};

const LIFETIME: Duration = Duration::from_secs(10 * 60);

/// Each unused code, with when it was made and the owner token that it stands for.
#[derive(Default)]
pub struct SignInCodes(Mutex<HashMap<String, (Instant, String)>>);

pub fn issue(app: &App, role: Role) -> Result<SignInCode> {
    if role != Role::Owner {
        return Err(Error::new(
            ProblemKind::Forbidden,
            "Only the owner can make a sign-in link, with `relaybay open`.",
        ));
    }
    let token = app.home.token(Role::Owner).map_err(|error| Error::unavailable(format!("{error:#}")))?;
    let code = random_secret();
    let mut codes = app.sign_in_codes.0.lock();
    codes.retain(|_, (made, _)| made.elapsed() < LIFETIME);
    codes.insert(code.clone(), (Instant::now(), token));
    Ok(SignInCode { code })
}

/// A code that was made before the owner's token was rotated is void.
pub fn redeem(app: &App, code: &SignInCode) -> Result<SignedIn> {
    let issued = app.sign_in_codes.0.lock().remove(&code.code);
    match issued {
        Some((made, token)) if made.elapsed() < LIFETIME && app.home.role_of(&token).is_some() => {
            Ok(SignedIn { token })
        }
        _ => Err(Error::new(
            ProblemKind::Unauthorized,
            "This sign-in link was already used or has expired. Run `relaybay open` for a new one.",
        )),
    }
}
