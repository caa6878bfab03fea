//! What was asked for: as FTS5 takes it, and as a test of a text's lines.

use itertools::Itertools;
use shared::{Line, excerpt, limits};

use super::terms::{Word, words};

/// How much of a line is shown, and how much of that comes before the word that was found.
const SHOWN: usize = 240;
const LEAD_IN: usize = 60;

pub struct Query(Vec<Wanted>);

struct Wanted {
    folded: String,
    stem: String,
    is_unspaced: bool,
    /// A term holds only letters and digits, so nothing that was typed can be read as FTS5's syntax.
    expression: String,
}

impl Query {
    /// `None` if the text has no word.
    pub fn parse(text: &str) -> Option<Self> {
        let wanted = words(&text[..text.floor_char_boundary(limits::NOTE)]).map(|word| Wanted::of(&word));
        let wanted = wanted.filter(|it| !it.folded.is_empty()).unique_by(|it| it.folded.clone());
        Some(Self(wanted.take(limits::QUERY_WORDS).collect())).filter(|query| !query.0.is_empty())
    }

    /// Matches what holds every word.
    pub fn expression(&self) -> String {
        self.0.iter().map(|wanted| &wanted.expression).join(" AND ")
    }

    /// The first of the lines that hold most of the words.
    pub fn best_line(&self, text: &str) -> Option<Line> {
        let (mut most, mut best) = (0, None);
        for (line, number) in text.lines().zip(1..) {
            let (mut found, mut first) = (0_u32, None);
            for word in words(line) {
                for index in self.0.iter().positions(|wanted| wanted.is(&word)) {
                    found |= 1 << index;
                    first = first.or_else(|| {
                        Some(
                            word.at
                                + line[word.at..]
                                    .find(&self.0[index].folded)
                                    .filter(|_| word.is_unspaced)
                                    .unwrap_or(0),
                        )
                    });
                }
            }
            if found.count_ones() > most {
                (most, best) = (found.count_ones(), first.map(|at| (number, line, at)));
            }
            if most as usize == self.0.len() {
                break;
            }
        }
        best.map(|(number, line, at)| Line { number, text: around(line, at) })
    }
}

impl Wanted {
    fn of(word: &Word) -> Self {
        let (folded, stem) = (word.folded().into_owned(), word.stem().into_owned());
        let is_one_letter = folded.chars().nth(1).is_none();
        let expression = match word.is_unspaced {
            true if !is_one_letter => format!("\"{}\"", word.pairs().format(" ")),
            // As a prefix, one letter would match nearly everything.
            false if is_one_letter => format!("\"{folded}\""),
            false if stem != folded => format!("(\"{folded}\"* OR \"{stem}\")"),
            _ => format!("\"{folded}\"*"),
        };
        Self { folded, stem, is_unspaced: word.is_unspaced, expression }
    }

    fn is(&self, word: &Word) -> bool {
        let folded = word.folded();
        let is_whole = self.folded.chars().nth(1).is_none();
        match self.is_unspaced {
            true => folded.contains(&self.folded),
            false
                if word
                    .tails()
                    .any(|tail| tail == self.folded || !is_whole && tail.starts_with(&self.folded)) =>
            {
                true
            }
            false if is_whole => folded == self.folded,
            // A stem keeps its word's first letter, which spares stemming most words.
            false => {
                folded.starts_with(&self.folded)
                    || folded.chars().next() == self.stem.chars().next() && word.stem() == self.stem
            }
        }
    }
}

fn around(line: &str, at: usize) -> String {
    let start = line[..at].char_indices().nth_back(LEAD_IN).map(|(start, _)| start);
    match start.filter(|_| line.chars().nth(SHOWN).is_some()) {
        Some(start) => format!("…{}", excerpt(&line[start..], SHOWN)),
        None => excerpt(line, SHOWN),
    }
}
