//! A file's patch as numbered and highlighted lines.

use std::path::Path;

use itertools::Itertools;
use shared::DiffLine;
use synoptic::TokOpt;

const MOST_LINES: usize = 5_000;
const LONGEST_LINE: usize = 1_000;

pub fn of(path: &str, patch: &str) -> Vec<DiffLine> {
    let (mut old, mut new, mut numbered) = (0, 0, Vec::new());
    let next = |count: &mut usize| Some(std::mem::replace(count, *count + 1));
    let mut lines = patch.lines().skip_while(|line| !line.starts_with("@@"));
    for line in lines.by_ref().take(MOST_LINES) {
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", ""));
        let cut = text.floor_char_boundary(LONGEST_LINE);
        let text = format!("{}{}", &text[..cut], if cut < text.len() { "…" } else { "" });
        numbered.push(match sign {
            " " => (next(&mut old), next(&mut new), text),
            "-" => (next(&mut old), None, text),
            "+" => (None, next(&mut new), text),
            "@" => {
                let starts = line
                    .split(' ')
                    .skip(1)
                    .take(2)
                    .filter_map(|range| range.get(1..)?.split(',').next()?.parse().ok());
                (old, new) = starts.collect_tuple().unwrap_or_default();
                (None, None, format!("@{text}"))
            }
            _ => continue,
        });
    }
    numbered.extend(
        Some(lines.count())
            .filter(|rest| *rest > 0)
            .map(|rest| (None, None, format!("{rest} more lines are not shown"))),
    );

    let code = numbered
        .iter()
        .map(|(old, new, text)| old.or(*new).map(|_| text.clone()).unwrap_or_default())
        .collect_vec();
    let mut syntax =
        Path::new(path).extension().and_then(|extension| synoptic::from_extension(extension.to_str()?, 4));
    syntax.iter_mut().for_each(|syntax| syntax.run(&code));
    let piece = |token| match token {
        TokOpt::Some(text, kind) => (text, kind),
        TokOpt::None(text) => (text, String::new()),
    };
    let line = |(index, (old, new, text)): (usize, (Option<usize>, Option<usize>, String))| {
        let pieces = match syntax.as_ref().filter(|_| old.or(new).is_some()) {
            Some(syntax) => syntax.line(index, &text).into_iter().map(piece).collect(),
            None => vec![(text, String::new())],
        };
        DiffLine { old, new, pieces }
    };
    numbered.into_iter().enumerate().map(line).collect()
}
