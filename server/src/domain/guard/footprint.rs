//! Which local files a tool call may change.

use std::path::{Path, PathBuf};

use super::{
    Call, Input, programs,
    shell::{self, Arguments, Command, UNKNOWN, is_one_of},
};
use crate::domain::folders::resolve;

const EDITING_TOOLS: &str = "Edit MultiEdit Write NotebookEdit apply_patch";
/// They change the files that they are given.
const EDITORS: &str = "rm rmdir mv cp ln tee touch mkdir chmod truncate gzip gunzip";
/// They reach no stand, but which files they change cannot be told.
const UNTOLD: &str = "patch apply_patch tar unzip zip prettier eslint vi vim nvim nano claude codex";
const GIT_READS: &str = "status diff log show blame grep ls-files rev-parse branch";

#[derive(Default)]
pub struct Footprint {
    /// Files and folders.
    pub paths: Vec<PathBuf>,
    /// It runs something that may change any file.
    pub is_opaque: bool,
}

impl Call {
    pub fn footprint(&self) -> Footprint {
        let cwd = Path::new(self.folder());
        let mut footprint = Footprint::default();
        match &self.input {
            Input::Files(paths) if is_one_of(&self.tool, EDITING_TOOLS) => {
                footprint.add(cwd, paths.iter().map(String::as_str))
            }
            Input::Files(_) => {}
            Input::Mcp(_) | Input::Unreadable(_) => footprint.is_opaque = true,
            Input::Shell(script) => {
                let reading = shell::read(script, &[]);
                footprint.is_opaque = !reading.unread.is_empty();
                reading
                    .commands
                    .iter()
                    .filter(|it| it.hosts.is_empty())
                    .for_each(|it| footprint.add_command(cwd, it));
            }
        }
        footprint
    }
}

impl Footprint {
    fn add_command(&mut self, cwd: &Path, command: &Command) {
        let (program, args) = (command.program.as_str(), Arguments::of(&command.args, "-e"));
        let edits = is_one_of(program, EDITORS) || is_one_of(program, "sed yq") && args.has("-i --in-place");
        let operands = args.operands.iter().copied().filter(|_| edits).skip(usize::from(program == "cp"));
        self.add(&cwd.join(&command.folder), command.writes.iter().map(String::as_str).chain(operands));
        self.is_opaque |= match program {
            "git" => !args.operands.first().is_some_and(|verb| is_one_of(verb, GIT_READS)),
            "find" => command.args.iter().any(|arg| arg == "-delete"),
            "sh" | "bash" | "zsh" => !args.has("-c"),
            _ => !programs::is_inert(program) || is_one_of(program, UNTOLD),
        };
    }

    fn add<'a>(&mut self, folder: &Path, paths: impl Iterator<Item = &'a str>) {
        for path in paths {
            self.is_opaque |= path.contains(['*', '?', UNKNOWN]);
            self.paths.push(resolve(&folder.join(path)));
        }
    }
}
