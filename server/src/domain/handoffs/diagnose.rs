//! `inspect_config` and `doctor`. Whatever is broken is their answer, never their failure.

use itertools::Itertools;
use serde_json::{Value, json};
use shared::{Client, Peer, TemplateSource};

use super::{Asker, config::Found, history, mirror, templates};
use crate::{
    VERSION,
    agents::{launch, setup},
    domain::App,
    error::Result,
    json,
};

pub async fn inspect_config(app: &App, asker: &Asker, working_dir: Option<&str>) -> Result<Value> {
    let found = Found::for_asker(app, asker, working_dir).await?;
    let loaded = found.load().and_then(|config| Ok((templates::resolve(&found, &config)?, config)));
    let built_in = templates::built_in().map(|template| template.name).collect_vec();
    let all = loaded.as_ref().map_or(&[][..], |(all, _)| all);
    let own = all
        .iter()
        .filter(|template| template.source == TemplateSource::Project)
        .map(|template| &template.name);
    let shadowed = own.clone().filter(|name| built_in.contains(name)).collect_vec();

    let mut answer = json!({
        "status": if loaded.is_ok() { "ok" } else { "error" },
        "config_source": found.source(),
        "config_path": found.path(),
        "storage_dir": app.settings.handoff_dir,
        "templates": { "builtin": built_in, "project": own.collect_vec(), "shadowed": shadowed, "total": all.len() },
        "warnings": shadowed.iter().map(|name| format!("The project changes the built-in template {name}.")).collect_vec(),
    });
    match &loaded {
        Ok((_, config)) => {
            answer["resolved_config"] = json::without_nulls(
                json!({ "version": 1, "defaults": config.defaults, "templates": config.templates }),
            )
        }
        Err(error) => answer["error"] = json!({ "type": error.code, "message": error.message }),
    }
    Ok(answer)
}

pub async fn doctor(app: &App, asker: &Asker, working_dir: Option<&str>) -> Result<Value> {
    let config = inspect_config(app, asker, working_dir).await?;
    let folder = app.settings.handoff_dir.display();
    let writable = mirror::make_folders(app).and_then(|()| tempfile::tempfile_in(mirror::envelopes(app)));
    let unread =
        history::unknown_files(app).await?.into_iter().map(|file| match history::envelope_in(&file) {
            Ok(_) => format!("{} is new, and is read in at the server's next start.", file.display()),
            Err(error) => format!("{} is no envelope: {error:#}.", file.display()),
        });
    let unread = Some(unread.take(5).join(" ")).filter(|files| !files.is_empty());
    let leftovers = Client::ALL.iter().filter_map(|client| setup::leftover(*client)).join(" ");

    let mut checks = vec![
        match config["error"]["message"].as_str() {
            Some(error) => ("config".to_owned(), "fail", error.into()),
            None => (
                "config".into(),
                "pass",
                format!(
                    "{} templates, from {}",
                    config["templates"]["total"],
                    config["config_path"].as_str().unwrap_or("the defaults")
                ),
            ),
        },
        match writable {
            Ok(_) => ("storage".into(), "pass", format!("{folder} can be written")),
            Err(error) => (
                "storage".into(),
                "fail",
                format!("{folder} cannot be written: {error}. Correct that, or set HANDOFF_DIR."),
            ),
        },
        unread.map_or(("envelopes".into(), "pass", "every file is known".into()), |files| {
            ("envelopes".into(), "warn", files)
        }),
        match leftovers.is_empty() {
            true => ("relayos_entry".into(), "pass", "no client still starts RelayOS".into()),
            false => ("relayos_entry".into(), "warn", leftovers),
        },
    ];
    checks.extend(Peer::ALL.iter().map(|peer| match launch::detect(*peer).resolved_path {
        Some(path) => (format!("{peer}_cli"), "pass", path),
        None => (
            format!("{peer}_cli"),
            "warn",
            format!("`{peer}` is not on the server's PATH, so it cannot be spawned."),
        ),
    }));
    let status =
        ["fail", "warn"].into_iter().find(|worst| checks.iter().any(|(_, status, _)| status == worst));
    let checks = checks
        .iter()
        .map(|(name, status, message)| json!({ "name": name, "status": status, "message": message }));
    Ok(
        json!({ "status": status.unwrap_or("pass"), "server_version": VERSION, "checks": checks.collect_vec() }),
    )
}
