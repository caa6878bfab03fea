//! A checkout's state: its commits, and a fingerprint of each file that differs from them.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Read,
    os::unix::fs::MetadataExt,
    path::Path,
};

use anyhow::{Context, anyhow, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use shared::Envelope;
use sqlx::types::Json;
use walkdir::WalkDir;

use super::{Bounds, Listing, Record};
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
const CACHES: [&str; 4] = [".cache", ".tmp", ".vite", ".vite-temp"];
/// What git runs is set here, and git itself does not watch it.
const GITS_OWN: [&str; 2] = [".git/config", ".git/hooks/"];

type Fingerprints = BTreeMap<String, String>;
/// The commit that each repository began at, by its path from the root.
type Commits = BTreeMap<String, String>;

/// The database holds this JSON.
#[derive(Serialize, Deserialize)]
pub enum Baseline {
    Taken { root: String, commits: Commits, files: Fingerprints },
    Missing(String),
}

impl Baseline {
    pub async fn take(envelope: &Envelope) -> Self {
        let taken = async {
            let folder = envelope.folder().context("Its folder is not known.")?;
            let root = Repository::holding(folder).context("Its folder is in no git repository.")?.root;
            let mut commits = Commits::new();
            let files = survey(envelope, &root, &mut commits, true).await?;
            anyhow::Ok(Self::Taken { root, commits, files })
        };
        taken.await.unwrap_or_else(|why| Self::Missing(format!("{why:#}")))
    }

    /// The repository's root, and the files that are not as they were. Committing one changes nothing here.
    pub async fn changes(self, envelope: &Envelope) -> anyhow::Result<(String, Vec<String>)> {
        let (root, mut commits, before) = match self {
            Self::Taken { root, commits, files } => (root, commits, files),
            Self::Missing(why) => return Err(anyhow!(why)),
        };
        ensure!(Path::new(&root).join(".git").exists(), "Its repository is gone.");
        let now = survey(envelope, &root, &mut commits, false).await?;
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

/// Goes through the repository and those within it. One that is new since the start is taken as a whole.
async fn survey(
    envelope: &Envelope,
    root: &str,
    commits: &mut Commits,
    is_start: bool,
) -> anyhow::Result<Fingerprints> {
    let (mut files, mut unseen) = (Fingerprints::new(), vec![String::new()]);
    let (mut differing, mut ignored) = (Vec::new(), GITS_OWN.map(String::from).to_vec());
    while let Some(prefix) = unseen.pop() {
        let folder = Path::new(root).join(&prefix);
        if is_start {
            commits.insert(prefix.clone(), Git::at(&folder).head().await?);
        }
        let Some(commit) = commits.get(&prefix) else {
            differing.push(prefix);
            continue;
        };
        let git = Git::on_files(&folder).await?;
        let (listing, changed, staged) = tokio::try_join!(
            Listing::of(&git),
            names_in_diff(&git, None, commit),
            names_in_diff(&git, Some("--cached"), commit)
        )?;
        let from_root = |path: &String| format!("{prefix}{path}");
        // These stand unless the working copy differs too.
        files.extend(
            staged.iter().map(|path| (from_root(path), format!("staged {:?}", listing.staged.get(path)))),
        );
        differing.extend(changed.iter().chain(&listing.unwatched).map(from_root));
        ignored.extend(listing.ignored.iter().map(from_root));
        unseen.extend(listing.nested.iter().map(from_root));
    }

    let (bounds, root, globs) =
        (Bounds::of(envelope, root), Path::new(root).to_owned(), envelope.assignment.forbidden_files.clone());
    let read = move || {
        let is_named = |folder: &str| {
            let name = folder.strip_suffix('/').and_then(|folder| folder.rsplit('/').next());
            globs.iter().flat_map(|glob| glob.split('/')).any(|part| Some(part) == name)
        };
        files.extend(differing.into_iter().map(|path| (path.clone(), fingerprint(&root.join(path)))));
        let forbidden = ignored.iter().filter(|path| bounds.forbids(path) || is_named(path));
        files.extend(forbidden.flat_map(|path| forbidden_in(&root, path, &bounds)));
        files
    };
    Ok(tokio::task::spawn_blocking(read).await?)
}

async fn names_in_diff(git: &Git<'_>, flag: Option<&str>, commit: &str) -> anyhow::Result<Vec<String>> {
    let diff = "diff --name-only -z --no-renames --no-relative --no-ext-diff --no-textconv --ignore-submodules=dirty";
    git.list(&diff.split(' ').chain(flag).chain([commit, "--"]).collect_vec()).await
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
        let file = fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST_HASHED)?;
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
