//! Text as the terms by which it is found: folded words, their stems, and pairs of letters in
//! scripts that have no spaces. What is indexed and what is asked both come through `words`.

use std::{
    borrow::Cow,
    collections::{HashMap, hash_map::Entry},
    ops::Range,
    sync::LazyLock,
};

use icu_properties::{CodePointMapData, props::Script};
use itertools::Itertools;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A longer word is a hash or encoded data, and is known by its start.
const LONGEST_WORD: usize = 64;
const APOSTROPHES: [char; 2] = ['\'', '’'];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Word<'a> {
    /// Where it starts in the text.
    pub at: usize,
    typed: &'a str,
    /// In lower case, with no accents. `й` keeps its breve, which the stemmer goes by.
    plain: Cow<'a, str>,
    /// It is a run of Chinese, Japanese, Korean or Thai, which may hold any number of words.
    pub is_unspaced: bool,
}

pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    split(text).map(|(at, typed)| Word::new(at, typed))
}

/// Each word as it was typed, and where it starts.
fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut letters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (at, first) = letters.find(|(_, c)| c.is_alphanumeric())?;
        let is_unspaced = has_no_spaces(first);
        let goes_on = |&(at, c): &(usize, char)| {
            !is_unspaced
                && APOSTROPHES.contains(&c)
                && text[at + c.len_utf8()..]
                    .starts_with(|next: char| next.is_alphabetic() && !has_no_spaces(next))
                || c.is_alphanumeric() && has_no_spaces(c) == is_unspaced
                || !c.is_ascii() && is_combining_mark(c)
        };
        while letters.next_if(goes_on).is_some() {}
        Some((at, &text[at..letters.peek().map_or(text.len(), |(end, _)| *end)]))
    })
}

/// What the index is given for `text`. Stemming is most of the work, so a word that comes again is copied.
pub fn terms(text: &str) -> String {
    let (mut terms, mut seen) = (String::with_capacity(text.len() * 3 / 2), HashMap::<_, Range<_>>::new());
    for (at, typed) in split(text) {
        match seen.entry(typed) {
            Entry::Occupied(earlier) => terms.extend_from_within(earlier.get().clone()),
            Entry::Vacant(first) => {
                let start = terms.len();
                Word::new(at, typed).add_to(&mut terms);
                first.insert(start..terms.len());
            }
        }
    }
    terms
}

impl<'a> Word<'a> {
    fn new(at: usize, typed: &'a str) -> Self {
        let is_unspaced = typed.starts_with(has_no_spaces);
        let typed = if is_unspaced { typed } else { &typed[..typed.floor_char_boundary(LONGEST_WORD)] };
        Self { at, typed, plain: plain(typed), is_unspaced }
    }

    fn add_to(&self, terms: &mut String) {
        if self.is_unspaced {
            // With the last letter alone, each letter starts a term, and so is found as a prefix.
            self.pairs().chain(self.last_letter()).for_each(|pair| terms.extend([pair, " "]));
        } else {
            let (folded, stem) = (self.folded(), self.stem());
            terms.extend([&*folded, " "]);
            terms.extend([&*stem, " "].into_iter().filter(|_| stem != folded));
            self.tails().for_each(|tail| terms.extend([&*tail, " "]));
        }
    }

    pub fn folded(&self) -> Cow<'_, str> {
        without_breve(Cow::Borrowed(&self.plain))
    }

    pub fn stem(&self) -> Cow<'_, str> {
        static ENGLISH: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
        static RUSSIAN: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::Russian));
        let stemmer =
            if self.plain.starts_with(|c| ('а'..='я').contains(&c)) { &RUSSIAN } else { &ENGLISH };
        without_breve(stemmer.stem(&self.plain))
    }

    /// Where another word may start within it: `getUserById`, `v2`, `l'été`.
    pub fn tails(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let starts = self.typed.char_indices().tuple_windows().filter(|&((first, before), (at, c))| {
            before.is_lowercase() && c.is_uppercase()
                || first == 0 && before == 'v' && c.is_ascii_digit()
                || APOSTROPHES.contains(&before) && self.typed.len() - at > 2
        });
        starts.map(|(_, (at, _))| without_breve(plain(&self.typed[at..])))
    }

    /// Each letter with the next.
    pub fn pairs(&self) -> impl Iterator<Item = &str> {
        let starts = self.plain.char_indices().map(|(at, _)| at).chain([self.plain.len()]);
        starts.tuple_windows().map(|(start, _, end)| &self.plain[start..end])
    }

    fn last_letter(&self) -> Option<&str> {
        self.plain.char_indices().last().map(|(at, _)| &self.plain[at..])
    }
}

fn has_no_spaces(c: char) -> bool {
    const SCRIPTS: [Script; 7] = [
        Script::Han,
        Script::Hiragana,
        Script::Katakana,
        Script::Hangul,
        Script::Thai,
        Script::Lao,
        Script::Khmer,
    ];
    // The signs for a long vowel and for voicing belong to no one script.
    c >= '\u{e00}' && ("ーｰﾞﾟ".contains(c) || SCRIPTS.contains(&CodePointMapData::<Script>::new().get(c)))
}

fn plain(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        let has_capitals = word.bytes().any(|byte| byte.is_ascii_uppercase());
        return if has_capitals { word.to_ascii_lowercase().into() } else { word.into() };
    }
    let mut plain = String::new();
    for c in word.nfkd().flat_map(char::to_lowercase) {
        match c {
            '\u{306}' if plain.ends_with('и') => plain.push(c),
            // Accents, and the vowel points of Hebrew and Arabic. Other scripts' marks are part of the spelling.
            '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{65f}' | '’' => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            'ς' => plain.push('σ'),
            _ => plain.extend(Some(c).filter(|c| !c.is_ascii() || c.is_ascii_alphanumeric())),
        }
    }
    plain.nfc().collect::<String>().into()
}

fn without_breve(word: Cow<'_, str>) -> Cow<'_, str> {
    if word.contains('й') { word.replace('й', "и").into() } else { word }
}
