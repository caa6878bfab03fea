use crate::support::*;

/// A repository whose branch `feat` has a commit, as does `main` since they parted.
fn shop() -> Server {
    let server = Server::shop("");
    let commit = |file: &str, text: &str| {
        server.sandbox.write(&format!("shop/{file}"), text);
        ["add -A", "commit -m work"].into_iter().for_each(|step| server.sandbox.git("shop", step));
    };
    server.sandbox.write("shop/old.txt", "moved\n");
    server.sandbox.write("shop/same.txt", "same\n");
    server.sandbox.git("shop", "init -b main");
    commit("a.rs", "fn one() {}\nfn two() {}\n");
    server.sandbox.git("shop", "checkout -b feat");
    server.sandbox.git("shop", "mv old.txt new.txt");
    commit("a.rs", "fn one() {}\nfn три() {}\n");
    server.sandbox.git("shop", "checkout main");
    commit("later.txt", "on main\n");
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": server.sandbox.path("shop") }));
    server.on_task("task_update", json!({ "branch": "feat" }));
    server
}

fn files(server: &Server) -> Vec<String> {
    let changes = server.get(&format!("/tasks/{TASK}/changes"));
    changes["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| format!("{} {}", file["path"].as_str().unwrap(), file["lines"]))
        .collect()
}

fn diff(server: &Server, path: &str) -> Value {
    server.api("GET", &format!("/tasks/{TASK}/changes/file?path={path}"), Value::Null).json()
}

#[test]
fn a_branch_is_compared_with_its_merge_base_and_its_worktrees_uncommitted_work_counts() {
    let server = shop();
    assert_eq!(files(&server), ["a.rs [1,1]", "new.txt [0,0]"]);
    let lines = diff(&server, "a.rs");
    assert_eq!([&lines[2]["old"], &lines[2]["new"], &lines[3]["new"]], [&json!(2), &Value::Null, &json!(2)]);
    lines[3]["pieces"].to_string().has(r#"["fn","keyword"]"#).has("три");

    server.sandbox.git("shop", "worktree add ../feat feat");
    let written = [
        ("a.rs", "fn one() {}\n".into()),
        ("*.md", "new\n".into()),
        ("same.txt", "same\n".into()),
        ("big.txt", "a\n".repeat(600_000)),
        ("b.bin", "\0".into()),
    ];
    written.iter().for_each(|(file, text): &(_, String)| server.sandbox.write(&format!("feat/{file}"), text));
    let index = || std::fs::read(server.sandbox.path("shop/.git/worktrees/feat/index")).unwrap();
    let before = index();
    assert_eq!(files(&server), ["*.md [1,0]", "a.rs [0,1]", "b.bin null", "big.txt null", "new.txt [0,0]"]);
    diff(&server, "*.md")[1].to_string().has("new");
    assert_eq!(index(), before);
}

#[test]
fn a_branch_and_a_path_are_data_and_nothing_of_the_repository_runs() {
    let server = shop();
    let path = format!("/tasks/{TASK}/changes");
    for branch in ["--output=spied", "feat~1", "$(touch spied)", "main..feat"] {
        server.on_task("task_update", json!({ "branch": branch }));
        server.api("GET", &path, Value::Null).expect(404).text.has("has no branch");
    }
    server.on_task("task_update", json!({ "branch": "-" }));
    server.sandbox.write("shop/.gitattributes", "* filter=spy diff=spy");
    server.sandbox.program("spy", &format!("touch {}", server.sandbox.path("shop/spied").display()));
    for key in ["filter.spy.clean", "diff.spy.textconv", "diff.external", "core.fsmonitor"] {
        server.sandbox.git("shop", &format!("config {key} {}", server.sandbox.path("bin/spy").display()));
    }
    server.sandbox.write("shop/a.rs", "other");
    std::os::unix::fs::symlink("../home/owner.token", server.sandbox.path("shop/link")).unwrap();
    assert_eq!(files(&server), [".gitattributes [1,0]", "a.rs [1,2]", "link null"]);
    diff(&server, "a.rs").to_string().has("other");
    for path in ["link", "../home/owner.token", ".git/config"] {
        diff(&server, path).to_string().lacks("pieces");
    }
    assert!(!server.sandbox.path("shop/spied").exists());
    server.send(&server.agent_token, "GET", &format!("/api/v1{path}"), "").expect(403);
}

#[test]
fn a_main_line_of_any_name_is_found() {
    let server = shop();
    server.sandbox.git("shop", "branch -m main stable");
    assert_eq!(files(&server), ["a.rs [1,1]", "new.txt [0,0]"]);
}
