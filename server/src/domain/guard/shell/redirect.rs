//! Redirections and heredocs: what a command is fed, and where its output goes.

use super::{
    Command, is_one_of, made_from,
    syntax::Node,
    walk::{Output, Shell},
};

/// Hides a heredoc's own quotes while it is expanded as a quoted string.
const QUOTE: &str = "\u{FDD0}";

/// The grammar puts the rest of a heredoc's line inside that redirection.
#[derive(Default)]
struct Line<'a> {
    /// The statements after `|`, `&&` or `||`, and whether each is fed the output.
    rest: Vec<(Node<'a>, bool)>,
    /// The files that take the output, and whether each is appended to.
    targets: Vec<(String, bool)>,
}

impl Shell {
    pub fn redirected(
        &mut self,
        mut command: Command,
        redirects: &[Node],
        run: impl FnOnce(&mut Self, Command) -> Output,
    ) -> Output {
        let mut line = Line::default();
        let outer = (!redirects.is_empty()).then(|| Command { args: Vec::new(), ..command.clone() });
        let outer = outer.unwrap_or_default();
        redirects.iter().for_each(|redirect| self.redirect(*redirect, &mut command, &outer, &mut line));

        let mut output = run(self, command);
        for (file, appends) in line.targets {
            self.write_file(&file, &std::mem::take(&mut output), appends);
        }
        for (statement, is_piped) in line.rest {
            let input = is_piped.then(|| std::mem::take(&mut output).into());
            output += &self.statement(statement, &Command { input, ..outer.clone() }, &[]);
        }
        output
    }

    /// The redirections of a block or a loop, which belong to no program.
    pub fn note_redirections(&mut self, outer: &Command) {
        self.run_words(Command { args: vec![":".into()], ..outer.clone() });
    }

    pub fn write_file(&mut self, path: &str, text: &str, appends: bool) {
        let contents = self.files.entry(self.path(path)).or_default();
        if !appends {
            contents.clear();
        }
        *contents += text;
    }

    /// What the script wrote there earlier.
    pub fn file(&mut self, path: &str) -> Option<String> {
        let contents = self.files.get(&self.path(path))?.clone();
        self.afford(contents.len()).then_some(contents)
    }

    fn redirect<'a>(&mut self, node: Node<'a>, command: &mut Command, outer: &Command, line: &mut Line<'a>) {
        let mut children = node.children();
        children.retain(|child| child.kind() != "file_descriptor");
        match node.kind() {
            "heredoc_redirect" => self.heredoc(node, command, outer, line),
            "herestring_redirect" => {
                command.input = children.first().map(|word| (self.text(*word, outer) + "\n").into());
            }
            _ => {
                // The grammar takes the arguments after a file's name for more names.
                let mut words = self.words(&children, outer).into_iter();
                let file = words.next().unwrap_or_default();
                command.args.extend(words);
                self.redirect_to(file, node, command, line);
            }
        }
    }

    fn redirect_to(&mut self, file: String, node: Node, command: &mut Command, line: &mut Line) {
        let operator = node.operator();
        if operator == "<" {
            command.input =
                (file != "/dev/null").then(|| self.file(&file).unwrap_or_else(|| made_from(&file)).into());
            command.reads.push(file);
        } else if is_one_of(operator, "> >> >| &> &>> >&") && !is_stream(&file) {
            if node.field("descriptor").is_none_or(|descriptor| descriptor.text() == "1") {
                line.targets.push((file.clone(), operator.ends_with(">>")));
            }
            command.writes.push(file);
        }
    }

    fn heredoc<'a>(&mut self, node: Node<'a>, command: &mut Command, outer: &Command, line: &mut Line<'a>) {
        let children = node.children();
        let part = |kind| children.iter().position(|child| child.kind() == kind);
        let is_literal =
            part("heredoc_start").is_some_and(|at| children[at].text().contains(['\'', '"', '\\']));
        // The grammar's own node may leave out the start of the first line.
        let lines = part("heredoc_body")
            .map_or("", |at| node.between(children[at.saturating_sub(1)].end(), children[at].end()));
        let body = lines.split_once('\n').map_or("", |(_, body)| body);
        let expanded =
            (!is_literal && body.contains(['$', '`', '\\'])).then(|| self.expand_body(body, outer));
        command.input = Some(expanded.flatten().as_deref().unwrap_or(body).into());

        command.args.extend(self.words(&node.fields("argument"), outer));
        for redirect in node.fields("redirect") {
            self.nested(|shell| shell.redirect(redirect, command, outer, line));
        }
        line.rest.extend(match node.field("right") {
            Some(right) => Some((right, false)),
            None => {
                children.iter().find(|child| child.kind() == "pipeline").map(|pipeline| (*pipeline, true))
            }
        });
    }

    /// The grammar misses a heredoc's backticks, and the expansions that start an indented line.
    fn expand_body(&mut self, body: &str, outer: &Command) -> Option<String> {
        let quoted = format!("a=\"{}\"", body.replace('"', QUOTE));
        let expanded = self.parsed(&quoted, |shell, root| {
            let string = root.children().first()?.field("value")?;
            Some(shell.text(string, outer)).filter(|_| !root.has_error())
        });
        Some(expanded??.replace(QUOTE, "\""))
    }
}

fn is_stream(file: &str) -> bool {
    file.parse::<u8>().is_ok() || is_one_of(file, "- /dev/null /dev/stdout /dev/stderr /dev/tty")
}
