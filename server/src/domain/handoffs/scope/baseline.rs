//! A checkout's state: a commit, and a fingerprint of each file that differs from it.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Read,
    os::unix::fs::MetadataExt,
    path::Path,
};

use anyhow::{Context, anyhow};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use shared::Envelope;
use sqlx::types::Json;
use walkdir::WalkDir;

use super::{Bounds, Record};
use crate::{
    domain::{App, Write, folders::Repository},
    error::Result,
    git::Git,
};

/// A larger file is known by its size and time.
const LARGEST_HASHED: u64 = 16 << 20;
/// An ignored folder with more forbidden files than this, such as `node_modules`, counts as one.
const MOST_IN_A_FOLDER: usize = 500;
/// Running tests writes to these, in `node_modules` too.
const CACHES: [&str; 3] = [".cache", ".vite", ".vite-temp"];

type Fingerprints = BTreeMap<String, String>;

/// The database holds this JSON.
#[derive(Serialize, Deserialize)]
pub enum Baseline {
    Taken { root: String, commit: String, files: Fingerprints },
    Missing(String),
}

impl Baseline {
    pub async fn take(envelope: &Envelope) -> Self {
        let taken = async {
            let folder = envelope.folder().context("Its folder is not known.")?;
            let root = Repository::holding(folder).context("Its folder is in no git repository.")?.root;
            let git = Git::on_files(root.as_ref()).await?;
            let commit = match git.run(&["rev-parse", "--verify", "HEAD"]).await {
                Ok(commit) => commit,
                Err(_) => git.run(&["hash-object", "-t", "tree", "/dev/null"]).await?,
            };
            let files = differences(&git, envelope, &root, &commit).await?;
            anyhow::Ok(Self::Taken { root, commit, files })
        };
        taken.await.unwrap_or_else(|why| Self::Missing(format!("{why:#}")))
    }

    /// The repository's root, and the files that are not as they were. Committing one changes nothing here.
    pub async fn changes(self, envelope: &Envelope) -> anyhow::Result<(String, Vec<String>)> {
        let (root, commit, before) = match self {
            Self::Taken { root, commit, files } => (root, commit, files),
            Self::Missing(why) => return Err(anyhow!(why)),
        };
        let now = differences(&Git::on_files(root.as_ref()).await?, envelope, &root, &commit).await?;
        // A file can also leave the list by becoming ignored.
        let is_same = |path: &String| match (before.get(path), now.get(path)) {
            (Some(was), None) => *was == fingerprint(&Path::new(&root).join(path)),
            (was, is) => was == is,
        };
        let changed =
            before.keys().merge(now.keys()).dedup().filter(|path| !is_same(path)).cloned().collect();
        Ok((root, changed))
    }

    pub async fn store(self, w: &mut Write<'_>, record: &Record) -> Result<()> {
        sqlx::query!("REPLACE INTO handoff_baseline (number, body) VALUES (?, ?)", record.number, Json(self))
            .execute(&mut w.tx.db)
            .await?;
        Ok(())
    }

    pub async fn load(app: &App, record: &Record) -> Result<Self> {
        let stored = sqlx::query_scalar!(
            r#"SELECT body AS "body: Json<Baseline>" FROM handoff_baseline WHERE number = ?"#,
            record.number
        );
        let unclaimed = || Self::Missing("It was not claimed before the work began.".into());
        Ok(stored.fetch_optional(app.store.pool()).await?.map_or_else(unclaimed, |body| body.0))
    }

    pub async fn forget(w: &mut Write<'_>, record: &Record) -> Result<()> {
        sqlx::query!("DELETE FROM handoff_baseline WHERE number = ?", record.number)
            .execute(&mut w.tx.db)
            .await?;
        Ok(())
    }
}

async fn differences(
    git: &Git<'_>,
    envelope: &Envelope,
    root: &str,
    commit: &str,
) -> anyhow::Result<Fingerprints> {
    let diff = [
        "diff",
        "--name-only",
        "-z",
        "--no-renames",
        "--no-relative",
        "--no-ext-diff",
        "--no-textconv",
        "--ignore-submodules=dirty",
        commit,
        "--",
    ];
    let (changed, untracked, ignored) = tokio::try_join!(
        git.list(&diff),
        git.list(&["ls-files", "-z", "--others", "--exclude-standard"]),
        git.list(&["ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory"]),
    )?;
    let (bounds, root, globs) =
        (Bounds::of(envelope, root), Path::new(root).to_owned(), envelope.assignment.forbidden_files.clone());
    let read = move || {
        let leads_into =
            |folder: &str| globs.iter().any(|glob| glob.trim_start_matches("./").starts_with(folder));
        let forbidden =
            ignored.iter().filter(|path| bounds.forbids(path) || path.ends_with('/') && leads_into(path));
        let own = changed.into_iter().chain(untracked).map(|path| (fingerprint(&root.join(&path)), path));
        own.map(|(print, path)| (path, print))
            .chain(forbidden.flat_map(|path| forbidden_in(&root, path, &bounds)))
            .collect()
    };
    Ok(tokio::task::spawn_blocking(read).await?)
}

fn forbidden_in(root: &Path, path: &str, bounds: &Bounds) -> Vec<(String, String)> {
    let entries = WalkDir::new(root.join(path)).follow_root_links(false).sort_by_file_name().into_iter();
    let entries =
        entries.filter_entry(|entry| !CACHES.iter().any(|cache| entry.file_name() == *cache)).flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path);
    let files =
        files.filter_map(|file| Some((file.strip_prefix(root).ok()?.to_string_lossy().into_owned(), file)));
    let files = files.filter(|(name, _)| bounds.forbids(name)).collect_vec();
    if files.len() <= MOST_IN_A_FOLDER {
        return files.into_iter().map(|(name, file)| (name, fingerprint(&file))).collect();
    }
    let stamps = files
        .iter()
        .fold(Sha256::new(), |hash, (name, file)| hash.chain_update(name).chain_update(stamp(file)));
    vec![(path.into(), hex::encode(stamps.finalize()))]
}

/// Of a file's contents and whether it can be run, so that touching it changes nothing.
fn fingerprint(path: &Path) -> String {
    let contents = || {
        let file =
            fs::symlink_metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST_HASHED)?;
        let mut bytes = vec![u8::from(file.mode() & 0o100 != 0)];
        File::open(path).ok()?.take(LARGEST_HASHED).read_to_end(&mut bytes).ok()?;
        Some(hex::encode(&Sha256::digest(bytes)[..16]))
    };
    contents().unwrap_or_else(|| stamp(path))
}

fn stamp(path: &Path) -> String {
    fs::symlink_metadata(path)
        .map_or("gone".into(), |file| format!("{} {}.{}", file.len(), file.mtime(), file.mtime_nsec()))
}
