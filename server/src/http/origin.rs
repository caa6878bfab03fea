//! Host and Origin checks, which keep web pages from reaching the server through a browser.

use axum::{
    extract::{Request, State},
    http::{HeaderMap, Uri, header, uri::Authority},
    middleware::Next,
    response::Response,
};
use shared::{ProblemKind, excerpt};

use crate::{
    domain::App,
    error::{Error, Result},
    settings::Settings,
};

const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub async fn check(State(app): State<App>, request: Request, next: Next) -> Result<Response> {
    admit(&app.settings, request.headers())?;
    Ok(next.run(request).await)
}

fn admit(settings: &Settings, headers: &HeaderMap) -> Result<()> {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());

    // Any port will do: an SSH tunnel arrives under its own.
    let host = header(header::HOST).unwrap_or_default();
    let is_ours = |host: &Authority| {
        let mut names = LOOPBACK.into_iter().chain([settings.host.as_str()]);
        let bare = host.host().trim_matches(['[', ']']);
        names.any(|name| name.trim_matches(['[', ']']).eq_ignore_ascii_case(bare))
            || is_listed(settings, host)
    };
    let host = host.parse().ok().filter(is_ours).ok_or_else(|| refuse("Host", host))?;

    // Another port on this machine is another site: agents start dev servers there.
    if let Some(origin) = header(header::ORIGIN) {
        let site = origin
            .parse::<Uri>()
            .ok()
            .filter(|uri| uri.scheme().is_some())
            .and_then(|uri| uri.into_parts().authority);
        site.filter(|site| *site == host || is_listed(settings, site))
            .ok_or_else(|| refuse("Origin", origin))?;
    }
    Ok(())
}

/// An entry with no port matches every port.
fn is_listed(settings: &Settings, site: &Authority) -> bool {
    let matches =
        |entry: &String| entry.eq_ignore_ascii_case(site.as_str()) || entry.eq_ignore_ascii_case(site.host());
    settings.allowed_hosts.iter().any(matches)
}

fn refuse(header: &str, value: &str) -> Error {
    let value = excerpt(value, 200);
    let message = format!(
        "The {header} {value:?} is not this server's. If you reach relaybay under that name, add it to \
         `allowed_hosts` in config.toml."
    );
    Error::new(ProblemKind::Forbidden, message)
}
