//! A run's two logs. Nobody can send its output again, so secrets in it are masked.

use std::{
    fs::File,
    io::{self, BufRead, Read, Seek, SeekFrom, Write},
};

use itertools::Itertools;
use serde_json::Value;
use shared::{HandoffId, RunLog};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

use super::{mirror, record::Record};
use crate::{
    agents::output::{self, Event},
    domain::{
        App,
        secrets::{self, Hidden, Scan},
    },
    error::Result,
};

const TAIL_BYTES: usize = 16 << 10;
/// A longer line is cut into several.
const LONGEST_LINE: u64 = 8 << 20;
const LARGEST_LOG: usize = 64 << 20;
/// How much one call reads for the board, but for the rest of its last line.
const PART_BYTES: u64 = 256 << 10;

pub struct Log {
    file: File,
    written: usize,
    tail: String,
    /// A private key spans lines, of which only the first gives it away.
    is_in_key: bool,
}

pub struct Lines<'a, R> {
    log: &'a mut Log,
    pipe: BufReader<R>,
}

impl Log {
    pub fn create(app: &App, id: &HandoffId, suffix: &str) -> io::Result<Self> {
        mirror::make_folders(app)?;
        Ok(Self {
            file: mirror::append_to(&mirror::file(app, id, suffix))?,
            written: 0,
            tail: String::new(),
            is_in_key: false,
        })
    }

    pub fn copying<R: AsyncRead>(&mut self, pipe: R) -> Lines<'_, R> {
        Lines { log: self, pipe: BufReader::new(pipe) }
    }

    pub fn tail(&self) -> String {
        self.tail[self.tail.ceil_char_boundary(self.tail.len().saturating_sub(TAIL_BYTES))..].into()
    }

    fn mask(&mut self, line: &str) -> String {
        if let Ok(mut event @ Value::Object(_)) = serde_json::from_str(line) {
            return match secrets::mask_json(&mut event, Scan::Thorough) {
                Hidden::Nothing => line.into(),
                Hidden::Words | Hidden::More => format!("{event}\n"),
            };
        }
        let was_in_key = self.is_in_key;
        self.is_in_key = (was_in_key || line.contains("PRIVATE KEY"))
            && !line.contains("-----END")
            && (was_in_key || line.contains("-----BEGIN"));
        match was_in_key {
            true => String::new(),
            false => {
                format!("{}{}", secrets::mask(line, Scan::Thorough), if self.is_in_key { "\n" } else { "" })
            }
        }
    }

    /// A full disk must not stop the run, whose result goes to the database.
    fn add(&mut self, line: &str) {
        if self.written < LARGEST_LOG {
            self.written += line.len();
            _ = self.file.write_all(line.as_bytes());
        }
        self.tail += line;
        if self.tail.len() > 4 * TAIL_BYTES {
            self.tail = self.tail();
        }
    }
}

impl<R: AsyncRead + Unpin> Lines<'_, R> {
    /// The next line, masked, once it is in the log.
    pub async fn next(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        (&mut self.pipe)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .await
            .ok()
            .filter(|read| *read > 0)?;
        let line = self.log.mask(&String::from_utf8_lossy(&bytes));
        self.log.add(&line);
        Some(line)
    }
}

/// The output from the byte at `after` on.
pub async fn read_log(app: &App, id: &str, after: u64) -> Result<RunLog> {
    let path = mirror::file(app, Record::read(app, id).await?.id(), "stdout.log");
    let read = move || -> io::Result<RunLog> {
        let mut file = io::BufReader::new(File::open(path)?);
        file.seek(SeekFrom::Start(after))?;
        let mut bytes = Vec::new();
        file.by_ref().take(PART_BYTES).read_to_end(&mut bytes)?;
        let more = file.take(LONGEST_LINE).read_until(b'\n', &mut bytes)? > 0;
        let lines = String::from_utf8_lossy(&bytes).lines().flat_map(in_words).dedup().collect();
        Ok(RunLog { lines, end: after + bytes.len() as u64, more })
    };
    Ok(tokio::task::spawn_blocking(read)
        .await
        .ok()
        .and_then(Result::ok)
        .unwrap_or(RunLog { end: after, ..RunLog::default() }))
}

fn in_words(line: &str) -> Vec<String> {
    match serde_json::from_str(line) {
        Ok(event @ Value::Object(_)) => output::events(&event, None).iter().filter_map(Event::line).collect(),
        _ => vec![secrets::mask(line, Scan::Unmistakable).into()],
    }
}
