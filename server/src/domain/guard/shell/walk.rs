//! Following a script's statements. Every branch is taken, and every loop over a list is unrolled.

use std::{
    collections::HashMap,
    rc::Rc,
    time::{Duration, Instant},
};

use super::{
    Command, Reading, UNKNOWN,
    scope::Scope,
    syntax::{self, Node},
};

/// Past any of these, the rest of a script counts as unread.
const DEEPEST: u32 = 100;
const MOST_BYTES: usize = 128 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// What one word costs beyond its text.
const WORD_BYTES: usize = 64;

pub struct Shell {
    pub reading: Reading,
    pub scope: Scope,
    /// The text of each function and alias.
    pub functions: HashMap<String, Rc<str>>,
    /// What the script has written to files.
    pub files: HashMap<String, String>,
    depth: u32,
    bytes: usize,
    deadline: Instant,
    gave_up: bool,
}

/// What a statement prints, as far as that is known.
pub type Output = String;

impl Shell {
    pub fn new(known: &[(&str, &str)]) -> Self {
        let mut scope = Scope::default();
        known.iter().for_each(|(name, value)| scope.set(name, vec![(*value).into()]));
        Self {
            reading: Reading::default(),
            scope,
            functions: HashMap::new(),
            files: HashMap::new(),
            depth: 0,
            bytes: 0,
            deadline: Instant::now() + TIME_LIMIT,
            gave_up: false,
        }
    }

    /// `outer` holds what the script's commands inherit, such as their input.
    pub fn script(&mut self, script: &str, outer: &Command) -> Output {
        let mut is_whole = false;
        let output = self.parsed(script, |shell, root| {
            is_whole = !root.has_error();
            shell.statement(root, outer, &[])
        });
        if !is_whole || self.gave_up && self.depth == 0 {
            self.reading.unread.push(script.into());
        }
        output.unwrap_or_default()
    }

    pub fn parsed<T>(&mut self, script: &str, read: impl FnOnce(&mut Self, Node) -> T) -> Option<T> {
        let tree = self.afford(script.len()).then(|| syntax::parse(script, self.deadline))??;
        Some(read(self, Node::root(&tree, script)))
    }

    /// Whether there is room and time for a word of this size.
    pub fn afford(&mut self, bytes: usize) -> bool {
        self.bytes += bytes + WORD_BYTES;
        let can = self.bytes <= MOST_BYTES && Instant::now() < self.deadline;
        self.gave_up |= !can;
        can
    }

    /// Every recursion goes through here.
    pub fn nested<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        self.gave_up |= self.depth == DEEPEST;
        if self.depth == DEEPEST || !self.afford(0) {
            return T::default();
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    pub fn in_subshell<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scope.mark();
        let result = step(self);
        self.scope.undo(mark);
        result
    }

    /// The grammar puts the `redirects` of a list's or pipeline's last command on the whole of it.
    pub fn statement(&mut self, node: Node, outer: &Command, redirects: &[Node]) -> Output {
        self.nested(|shell| match node.kind() {
            "list" | "redirected_statement" => shell.chain(node, outer, redirects),
            "pipeline" | "negated_command" => shell.pipeline(&node.children(), outer, redirects),
            "command" => shell.simple(node, outer, redirects),
            _ if redirects.is_empty() => shell.compound(node, outer),
            _ => shell.redirected(outer.clone(), redirects, |shell, outer| {
                shell.note_redirections(&outer);
                shell.compound(node, &Command { reads: Vec::new(), writes: Vec::new(), ..outer })
            }),
        })
    }

    pub fn all(&mut self, nodes: &[Node], outer: &Command) -> Output {
        nodes.iter().map(|node| self.statement(*node, outer, &[])).collect()
    }

    /// `a && b || c` nests to the left as deeply as it is long, so this does not recurse into it.
    fn chain<'a>(&mut self, mut node: Node<'a>, outer: &Command, redirects: &[Node<'a>]) -> Output {
        let (mut links, mut redirects) = (Vec::new(), redirects.to_vec());
        loop {
            match (node.kind(), node.children().as_slice()) {
                ("list", &[left, .., right]) => {
                    links.push((right, std::mem::take(&mut redirects), node.operator() == "||"));
                    node = left;
                }
                ("redirected_statement", [body, own @ ..]) if !body.kind().ends_with("_redirect") => {
                    redirects.splice(0..0, own.iter().copied());
                    node = *body;
                }
                ("redirected_statement", own) => return self.redirected(outer.clone(), own, Self::run_words),
                ("list", only) => return self.all(only, outer),
                _ => break links.push((node, redirects, false)),
            }
        }
        let run = |(node, redirects, is_alternative): (Node, Vec<Node>, bool)| {
            let mark = self.scope.mark();
            let output = self.statement(node, outer, &redirects);
            if is_alternative {
                self.scope.blur(mark);
            }
            output
        };
        links.into_iter().rev().map(run).collect()
    }

    fn pipeline(&mut self, stages: &[Node], outer: &Command, redirects: &[Node]) -> Output {
        let Some((last, before)) = stages.split_last() else { return Output::new() };
        let mut outer = outer.clone();
        for stage in before {
            outer.input = Some(self.statement(*stage, &outer, &[]).into());
        }
        self.statement(*last, &outer, redirects)
    }

    fn simple(&mut self, node: Node, outer: &Command, redirects: &[Node]) -> Output {
        let (mut command, mut words, mut own) = (outer.clone(), Vec::new(), Vec::new());
        command.environment.extend(self.scope.environment());
        for child in node.children() {
            match child.kind() {
                "variable_assignment" => {
                    let (name, values) = self.assignment(child, outer);
                    command.environment.push((name.into(), values.join(" ")));
                }
                kind if kind.ends_with("_redirect") => own.push(child),
                // As in `time (…)`.
                "subshell" => _ = self.compound(child, outer),
                _ => words.push(child),
            }
        }
        command.args = self.words(&words, outer);
        own.extend(redirects);
        self.redirected(command, &own, Self::run_words)
    }

    fn compound(&mut self, node: Node, outer: &Command) -> Output {
        match node.kind() {
            "subshell" => return self.in_subshell(|shell| shell.all(&node.children(), outer)),
            "for_statement" => return self.for_loop(node, outer),
            "if_statement" | "case_statement" => {
                let mark = self.scope.mark();
                let output = self.all(&node.children(), outer);
                self.scope.blur(mark);
                return output;
            }
            "variable_assignment" => {
                let (name, values) = self.assignment(node, outer);
                self.scope.set(name, values);
            }
            "declaration_command" => self.declare(node, outer),
            "unset_command" => {
                node.children().iter().for_each(|name| self.scope.set(name.text(), Vec::new()))
            }
            "function_definition" => {
                if let (Some(name), Some(body)) = (node.field("name"), node.field("body")) {
                    self.functions.insert(name.text().into(), body.text().into());
                }
            }
            // Of a test or a `case`'s word, only the substitutions run.
            "command_substitution" | "process_substitution" => _ = self.text(node, outer),
            _ => return self.all(&node.children(), outer),
        }
        Output::new()
    }

    fn for_loop(&mut self, node: Node, outer: &Command) -> Output {
        let (Some(variable), Some(body)) = (node.field("variable"), node.field("body")) else {
            return self.all(&node.children(), outer);
        };
        let mut values = self.words(&node.fields("value"), outer);
        if values.is_empty() {
            values = self.scope.get("@").map_or_else(|| vec![UNKNOWN.into()], <[String]>::to_vec);
        }
        let round = |value| {
            self.scope.set(variable.text(), vec![value]);
            self.statement(body, outer, &[])
        };
        values.into_iter().map(round).collect()
    }

    /// `export`, `local` and their like.
    fn declare(&mut self, node: Node, outer: &Command) {
        let children = node.children();
        let exports = node.operator() == "export" || children.iter().any(|child| child.text() == "-x");
        for child in children {
            let mut name = child.text().to_owned();
            if child.kind() == "variable_assignment" {
                let (assigned, values) = self.assignment(child, outer);
                self.scope.set(assigned, values);
                name = assigned.into();
            } else if let Some((assigned, value)) = self.text(child, outer).split_once('=') {
                self.scope.set(assigned, vec![value.into()]);
                name = assigned.into();
            }
            if exports {
                self.scope.export(&name);
            }
        }
    }

    fn assignment<'a>(&mut self, node: Node<'a>, outer: &Command) -> (&'a str, Vec<String>) {
        let target = node.field("name").unwrap_or(node);
        let name = target.field("name").unwrap_or(target).text();
        let value = node.field("value");
        let is_array = value.is_some_and(|value| value.kind() == "array");
        let mut values = match value {
            Some(array) if is_array => self.words(&array.children(), outer),
            value => vec![value.map(|value| self.text(value, outer)).unwrap_or_default()],
        };
        if node.operator() == "+=" || target.kind() == "subscript" {
            values.splice(0..0, self.scope.get(name).unwrap_or_default().iter().cloned());
            if !is_array && target.kind() != "subscript" {
                values = vec![values.concat()];
            }
            self.afford(values.iter().map(|value| value.len() + WORD_BYTES).sum());
        }
        (name, values)
    }
}
