//! An image that has passed every check: by content, by size, and by where it really comes from.

use std::{
    fs::{self, File},
    io::Read,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use imagesize::ImageType;
use itertools::Itertools;
use rustix::fs::{Mode, OFlags};
use sha2::{Digest, Sha256};
use shared::{ProblemKind, excerpt, limits};

use crate::{
    domain::{App, folders},
    error::{Error, Result},
};

pub const MB: u64 = 1 << 20;

pub struct Image {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    pub sha256: String,
}

impl Image {
    pub fn from_bytes(app: &App, bytes: Vec<u8>) -> Result<Self> {
        let limit = app.settings.attachments_max_mb;
        if bytes.len() as u64 > u64::from(limit) * MB {
            let message = format!(
                "The image is over {limit} MB, the limit that `attachments_max_mb` sets. Scale it down."
            );
            return Err(Error::new(ProblemKind::TooLarge, message));
        }
        let has_a_size = imagesize::blob_size(&bytes).is_ok_and(|size| size.width > 0 && size.height > 0);
        let media_type = match imagesize::image_type(&bytes).ok().filter(|_| has_a_size) {
            Some(ImageType::Png) => "image/png",
            Some(ImageType::Jpeg) => "image/jpeg",
            Some(ImageType::Webp) => "image/webp",
            Some(ImageType::Gif) => "image/gif",
            _ => {
                return Err(Error::invalid(
                    "The content is not a PNG, JPEG, WebP or GIF image. SVG is refused because it can hold scripts; convert it to PNG.",
                ));
            }
        };
        Ok(Self { sha256: hex::encode(Sha256::digest(&bytes)), media_type, bytes })
    }

    /// `repo` is the real path of the task's project.
    pub fn from_file(app: &App, path: &str, repo: Option<&str>) -> Result<Self> {
        let refuse = |why: String| Error::invalid(format!("`path` {} {why}", excerpt(path, limits::REMARK)));
        if !Path::new(path).is_absolute() {
            return Err(refuse("is not absolute. Pass the whole path.".into()));
        }
        let real = fs::canonicalize(path).map_err(|error| refuse(format!("cannot be read: {error}.")))?;
        if app.home.path().canonicalize().is_ok_and(|home| real.starts_with(home)) {
            return Err(refuse("is inside relaybay's own home, from which nothing is attached.".into()));
        }
        let roots = roots(app, repo);
        if !roots.iter().any(|root| real.starts_with(root)) {
            return Err(refuse(format!(
                "is, with symlinks resolved, outside the allowed folders ({}). Copy the file into one of them, or pass `content_base64`.",
                roots.iter().map(|root| root.display()).join(", "),
            )));
        }
        let most = u64::from(app.settings.attachments_max_mb) * MB + 1;
        Self::from_bytes(
            app,
            read_regular_file(&real, most).map_err(|error| refuse(format!("cannot be read: {error}.")))?,
        )
    }
}

fn roots(app: &App, repo: Option<&str>) -> Vec<PathBuf> {
    let temporary = std::env::temp_dir();
    let named = repo
        .into_iter()
        .chain(temporary.to_str())
        .chain(["/tmp"])
        .chain(app.settings.attachment_roots.iter().map(String::as_str));
    // An agent may set a project's path, and with `/` would allow itself everything.
    named
        .map(|root| PathBuf::from(folders::real_path(root)))
        .filter(|root| root.is_absolute() && root.parent().is_some())
        .unique()
        .collect()
}

/// At most `most` bytes of the file at the resolved path `real`.
fn read_regular_file(real: &Path, most: u64) -> std::io::Result<Vec<u8>> {
    let checked = fs::symlink_metadata(real)?;
    if !checked.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    // Should a pipe or a link take its place now, this neither blocks nor follows.
    let file = File::from(rustix::fs::open(
        real,
        OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC,
        Mode::empty(),
    )?);
    let opened = file.metadata()?;
    if (opened.dev(), opened.ino()) != (checked.dev(), checked.ino()) || fs::canonicalize(real)? != real {
        return Err(std::io::Error::other("it was replaced while it was being checked"));
    }
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
