//! Parsing, with tree-sitter's grammar of bash.

use std::{ops::ControlFlow, time::Instant};

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

/// A node of the tree, with the text that it was parsed from.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    inner: tree_sitter::Node<'a>,
    source: &'a str,
}

/// `None` if the deadline passes first.
pub fn parse(script: &str, deadline: Instant) -> Option<Tree> {
    // The grammar's scanner hands characters to C's `isdigit`, which is undefined beyond one byte.
    // To a shell, all that is not ASCII is a letter, and so the offsets stay the same.
    let mut ascii: Vec<u8> = script.bytes().map(|byte| if byte.is_ascii() { byte } else { b'x' }).collect();
    // It would also take a line that starts with `\kubectl` for more arguments of the line before.
    for (at, _) in script.match_indices("\n\\") {
        if ascii.get(at + 2).is_some_and(u8::is_ascii_alphabetic) {
            ascii[at + 1] = b'x';
        }
    }
    // And it knows globs such as `!(a|b)` only in a `case` or a test.
    for (at, _) in
        script.match_indices('(').filter(|(at, _)| script[..*at].ends_with(['!', '@', '+', '*', '?']))
    {
        let inside =
            script.as_bytes()[at + 1..].iter().take_while(|byte| !b"() \n'\"`$".contains(byte)).count();
        if inside > 0 && ascii.get(at + 1 + inside) == Some(&b')') && !script[..at - 1].ends_with('$') {
            ascii[at - 1..=at + 1 + inside].fill(b'x');
        }
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the grammar fits the library");
    let mut in_time = |_: &ParseState| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    parser.parse_with_options(&mut |at, _| ascii.get(at..).unwrap_or_default(), None, Some(options))
}

impl<'a> Node<'a> {
    pub fn root(tree: &'a Tree, source: &'a str) -> Self {
        Self { inner: tree.root_node(), source }
    }

    pub fn kind(self) -> &'static str {
        self.inner.kind()
    }

    pub fn start(self) -> usize {
        self.inner.start_byte()
    }

    pub fn end(self) -> usize {
        self.inner.end_byte()
    }

    pub fn text(self) -> &'a str {
        self.between(self.start(), self.end())
    }

    /// Any stretch of the script.
    pub fn between(self, start: usize, end: usize) -> &'a str {
        self.source.get(start..end).unwrap_or_default()
    }

    pub fn has_error(self) -> bool {
        self.inner.has_error()
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.inner.child_by_field_name(name).map(|inner| Self { inner, ..self })
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.inner.walk();
        self.inner.children_by_field_name(name, &mut cursor).map(|inner| Self { inner, ..self }).collect()
    }

    /// Without punctuation and comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.inner.walk();
        let named = self.inner.named_children(&mut cursor).filter(|child| child.kind() != "comment");
        named.map(|inner| Self { inner, ..self }).collect()
    }

    /// Its first piece of punctuation or its first keyword, such as `&&`, `>>` or `export`.
    pub fn operator(self) -> &'static str {
        let mut cursor = self.inner.walk();
        self.inner.children(&mut cursor).find(|child| !child.is_named()).map_or("", |child| child.kind())
    }
}
