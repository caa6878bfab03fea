//! The notes that a new one may repeat, by the words of their titles.

use std::{collections::HashSet, sync::LazyLock};

use itertools::Itertools;
use shared::{ItemKind, Note, NoteId};
use sqlx::{SqliteConnection, types::Json};

use super::{read, write::Shelf};
use crate::{
    domain::search::{self, Filter},
    error::Result,
};

const MOST_SHOWN: usize = 5;
/// How many of the index's best matches are compared.
const MOST_COMPARED: u32 = 200;
const STRONG: f64 = 0.6;
/// As they are once folded.
const STOP_WORDS: &str = "a about an and are as at be but by do does for from has have how if in into is it its no not \
    of on or our s should so than that the their then there this to was we what when where which why will with you your \
    а без бы в во да для до же за и из или к как ко ли на не ни но о об от по при про с со то у что это";

pub struct Candidate {
    pub note: Note,
    /// The stems that both titles have, over those that either has.
    pub similarity: f64,
}

impl Candidate {
    pub fn is_strong(&self) -> bool {
        self.similarity >= STRONG
    }
}

/// The most alike first.
pub async fn candidates(db: &mut SqliteConnection, shelf: &Shelf, title: &str) -> Result<Vec<Candidate>> {
    let own = stems(title);
    if own.is_empty() {
        return Ok(Vec::new());
    }
    let any = format!("title : ({})", own.iter().map(|stem| format!("\"{stem}\"")).join(" OR "));
    let filter = Filter {
        project: shelf.project_id,
        kinds: vec![ItemKind::Note],
        scope: Some(shelf.scope),
        ..Filter::default()
    };
    let ids = search::ranked(db, &any, &filter, MOST_COMPARED)
        .await?
        .into_iter()
        .map(|(_, id)| NoteId(id))
        .collect_vec();
    let titles = sqlx::query!(
        r#"SELECT id AS "id!", title FROM note WHERE id IN (SELECT value FROM json_each(?)) AND +project_id IS ? AND role IS ?
           ORDER BY id DESC"#,
        Json(ids),
        shelf.project_id,
        shelf.role,
    );
    let compared = titles.fetch_all(&mut *db).await?.into_iter().map(|note| {
        let theirs = stems(&note.title);
        let both = own.intersection(&theirs).count();
        (note.id, both as f64 / (own.len() + theirs.len() - both) as f64)
    });
    let alike = compared.filter(|(_, similarity)| *similarity > 0.0).sorted_by(|a, b| b.1.total_cmp(&a.1));
    let mut candidates = Vec::new();
    for (id, similarity) in alike.take(MOST_SHOWN) {
        candidates.push(Candidate { note: read::find(db, id).await?, similarity });
    }
    Ok(candidates)
}

fn stems(title: &str) -> HashSet<String> {
    static IGNORED: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    let telling = search::words(title).filter(|word| !IGNORED.contains(&*word.folded()));
    let stems = |word: &search::Word| match word.is_unspaced && word.pairs().next().is_some() {
        true => word.pairs().map(String::from).collect(),
        false => vec![word.stem().into_owned()],
    };
    telling.flat_map(|word| stems(&word)).collect()
}
