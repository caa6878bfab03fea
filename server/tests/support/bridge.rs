//! `relaybay mcp`, as a client runs it.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use super::{Value, http::tool_answer, json};

pub struct Bridge {
    process: Child,
    stdout: BufReader<ChildStdout>,
}

impl Bridge {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { stdout: BufReader::new(process.stdout.take().unwrap()), process }
    }

    pub fn write(&mut self, line: &str) {
        self.process.stdin.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    /// The next line, which must be JSON.
    pub fn read(&mut self) -> Value {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn rpc(&mut self, method: &str, params: Value) -> Value {
        self.write(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        self.read()
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        self.try_call(tool, arguments).unwrap()
    }

    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        tool_answer(&self.rpc("tools/call", json!({ "name": tool, "arguments": arguments })))
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        assert!(self.process.wait().unwrap().success() || std::thread::panicking());
    }
}
