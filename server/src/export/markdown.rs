//! The pages that `pages.sql` lists the parts of.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use anyhow::Result;
use futures::TryStreamExt;
use itertools::Itertools;
use pulldown_cmark::{Event, Parser};
use sqlx::SqliteConnection;

#[derive(sqlx::FromRow)]
struct Part {
    file: String,
    level: u8,
    /// Plain text.
    heading: String,
    /// The same, a line each.
    facts: String,
    /// Markdown.
    body: String,
}

pub async fn write(db: &mut SqliteConnection, folder: &Path) -> Result<()> {
    let mut parts = sqlx::query_as::<_, Part>(include_str!("pages.sql")).fetch(db);
    while let Some(part) = parts.try_next().await? {
        let path = folder.join(&part.file);
        fs::create_dir_all(path.with_file_name(""))?;
        File::options().create(true).append(true).open(path)?.write_all(render(&part).as_bytes())?;
    }
    Ok(())
}

fn render(Part { level, heading, facts, body, .. }: &Part) -> String {
    let heading = (*level > 0)
        .then(|| format!("{} {}", "#".repeat((*level).into()), as_text(&heading.replace('\n', " "))));
    let facts = facts.lines().map(|fact| format!("- {}", as_text(fact))).join("\n");
    let blocks = [heading.unwrap_or_default(), facts, without_html(body)];
    blocks.into_iter().filter(|block| !block.is_empty()).map(|block| block + "\n\n").collect()
}

fn as_text(text: &str) -> String {
    text.chars()
        .flat_map(|it| "\\`*_[]<>&~|#$".contains(it).then_some('\\').into_iter().chain([it]))
        .collect()
}

/// HTML is shown as text, as on the board. Code keeps its brackets.
fn without_html(markdown: &str) -> String {
    let (mut shown, mut end) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Html(_) | Event::InlineHtml(_)) && range.start >= end {
            shown += &markdown[end..range.start];
            end = range.end;
            shown += &markdown[range].replace('<', "&lt;");
        }
    }
    shown + &markdown[end..]
}
