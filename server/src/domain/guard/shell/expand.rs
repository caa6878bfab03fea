//! From what is typed to the words that a program gets: quotes, variables and substitutions.

use super::{Command, UNKNOWN, made_from, syntax::Node, walk::Shell};
use crate::globs::alternatives;

/// Words as they grow, piece by piece.
#[derive(Default)]
struct Words {
    done: Vec<String>,
    open: Option<String>,
    /// Whether an unquoted value falls apart at its spaces, as it does everywhere but in an assignment.
    splits: bool,
}

impl Words {
    fn push(&mut self, text: &str) {
        self.open.get_or_insert_default().push_str(text);
    }

    fn close(&mut self) {
        self.done.extend(self.open.take());
    }

    /// An array's items are a word each, even in quotes.
    fn push_values(&mut self, values: &[String], quoted: bool) {
        for (index, value) in values.iter().enumerate() {
            let splits = self.splits && !quoted;
            for (part, text) in value.split(|c: char| splits && c.is_ascii_whitespace()).enumerate() {
                if index + part > 0 {
                    self.close();
                }
                if quoted || !text.is_empty() {
                    self.push(text);
                }
            }
        }
    }
}

impl Shell {
    pub fn words(&mut self, nodes: &[Node], outer: &Command) -> Vec<String> {
        let mut words = Words { splits: true, ..Words::default() };
        for (index, node) in nodes.iter().enumerate() {
            let first = words.done.len();
            self.expand(*node, false, outer, &mut words);
            // The grammar ends a word where its line is continued.
            let gap = nodes.get(index + 1).map(|next| node.between(node.end(), next.start()));
            if !matches!(gap, Some("" | "\\\n")) {
                words.close();
            }
            if node.kind() == "concatenation" && node.children().iter().any(|piece| piece.text() == "{") {
                let typed = words.done.split_off(first);
                words.done.extend(typed.into_iter().flat_map(alternatives));
            }
        }
        words.done
    }

    /// As one word, whatever spaces it holds.
    pub fn text(&mut self, node: Node, outer: &Command) -> String {
        let mut words = Words::default();
        self.expand(node, false, outer, &mut words);
        words.close();
        words.done.join(" ")
    }

    fn expand(&mut self, node: Node, quoted: bool, outer: &Command, words: &mut Words) {
        let text = node.text();
        self.nested(|shell| match node.kind() {
            "raw_string" => words.push(inside(text, "'", "'")),
            "ansi_c_string" => words.push(&interpret_escapes(inside(text, "$'", "'"))),
            "string" => shell.expand_string(node, outer, words),
            "concatenation" | "command_name" | "translated_string" => {
                node.children().into_iter().for_each(|piece| shell.expand(piece, quoted, outer, words));
            }
            "simple_expansion" | "expansion" => {
                // In a string, the grammar may count the space before it as its own.
                words.open.iter_mut().for_each(|open| *open += &text[..text.len() - text.trim_start().len()]);
                let values = shell.parameter(node, outer);
                if values.iter().all(|value| shell.afford(value.len())) {
                    words.push_values(&values, quoted);
                }
            }
            "command_substitution" => {
                let output = shell.in_subshell(|shell| shell.all(&node.children(), outer));
                let output = if output.is_empty() { made_from(text) } else { output };
                if shell.afford(output.len()) {
                    words.push_values(&[output.trim_end_matches('\n').into()], quoted);
                }
            }
            "process_substitution" => {
                let output = shell.in_subshell(|shell| shell.all(&node.children(), outer));
                let file = format!("/dev/fd/{}", shell.files.len());
                shell.write_file(&file, &output, false);
                words.push(&file);
            }
            "arithmetic_expansion" => {
                shell.all(&node.children(), outer);
                words.push("0");
            }
            _ if shell.afford(text.len()) => words.push(&shell.expand_tilde(unescape(text, quoted))),
            _ => {}
        });
    }

    fn expand_string(&mut self, node: Node, outer: &Command, words: &mut Words) {
        let mut copied = node.start() + node.text().find('"').map_or(0, |quote| quote + 1);
        words.push("");
        for piece in node.children().into_iter().filter(|piece| piece.kind() != "string_content") {
            let start = piece.end() - piece.text().trim_start().len();
            let is_parameter = piece.kind().ends_with("expansion");
            words.push(&unescape(
                node.between(copied, if is_parameter { piece.start() } else { start }),
                true,
            ));
            self.expand(piece, true, outer, words);
            copied = piece.end();
        }
        words.push(&unescape(node.between(copied, node.end().saturating_sub(1)), true));
        self.afford(node.text().len());
    }

    fn expand_tilde(&self, word: String) -> String {
        match (word.strip_prefix('~'), self.scope.get("HOME")) {
            (Some(rest), Some([home])) if rest.is_empty() || rest.starts_with('/') => format!("{home}{rest}"),
            _ => word,
        }
    }

    /// Of the operators, only a default is worked out. Any other leaves the value as it is.
    fn parameter(&mut self, node: Node, outer: &Command) -> Vec<String> {
        let children = node.children();
        let Some((variable, operands)) = children.split_first() else { return vec![UNKNOWN.into()] };
        let operand: String = operands.iter().map(|operand| self.text(*operand, outer)).collect();
        let (name, index) = match (variable.field("name"), variable.text().parse::<usize>()) {
            (Some(array), _) => (array.text(), variable.field("index").and_then(|it| it.text().parse().ok())),
            (None, Ok(position)) => ("@", Some(position.wrapping_sub(1))),
            (None, Err(_)) if variable.text() == "*" => ("@", None),
            (None, Err(_)) => (variable.text(), None),
        };
        let values = self.scope.get(name).and_then(|values| match index {
            Some(index) => values.get(index..=index),
            None => Some(values),
        });
        let is_default = matches!(node.field("operator").map(Node::kind), Some("-" | ":-" | "=" | ":="));
        match values {
            Some(values) if !is_default || values.iter().any(|value| !value.is_empty()) => values.to_vec(),
            _ if is_default => {
                if node.field("operator").is_some_and(|operator| operator.kind().ends_with('=')) {
                    self.scope.set(name, vec![operand.clone()]);
                }
                vec![operand]
            }
            _ => vec![UNKNOWN.into()],
        }
    }
}

fn inside<'a>(text: &'a str, open: &str, close: &str) -> &'a str {
    let text = text.strip_prefix(open).unwrap_or(text);
    text.strip_suffix(close).unwrap_or(text)
}

/// Calls `meaning` for the character after each backslash, and keeps both if it has none.
fn replace_escapes(text: &str, meaning: impl Fn(char) -> Option<Option<char>>) -> String {
    let (mut plain, mut chars) = (String::with_capacity(text.len()), text.chars());
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            None => plain.push(c),
            Some(next) => plain
                .extend(meaning(next).map_or([Some(c), Some(next)], |it| [it, None]).into_iter().flatten()),
        }
    }
    plain
}

fn unescape(text: &str, quoted: bool) -> String {
    replace_escapes(text, |c| (!quoted || "$`\"\\\n".contains(c)).then_some((c != '\n').then_some(c)))
}

/// As `$'…'`, `printf` and `echo -e` do.
pub fn interpret_escapes(text: &str) -> String {
    replace_escapes(text, |c| match c {
        'n' => Some(Some('\n')),
        't' => Some(Some('\t')),
        '\\' | '\'' | '"' => Some(Some(c)),
        _ => None,
    })
}
