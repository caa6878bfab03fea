//! Which changes are listed and flagged, and worktrees.

use super::*;

/// Such as `src/cart.ts run -`, for each changed file.
fn changes(envelope: &Value) -> Vec<String> {
    let files = envelope["result"]["changed_files"].as_array().unwrap().iter();
    let flag = |file: &Value| {
        if file["flagged"] == true { file["violation"].as_str().unwrap().to_owned() } else { "-".into() }
    };
    files
        .map(|file| {
            format!("{} {} {}", file["path"].as_str().unwrap(), file["by"].as_str().unwrap(), flag(file))
        })
        .collect()
}

fn scoped(changes: Value) -> Value {
    with(
        json!({ "allowed_files": ["src/**"], "forbidden_files": [".env*", "secrets/**", "**/node_modules/**"] }),
        changes,
    )
}

fn finish(agent: &Agent, made: &Value) -> Value {
    parsed(agent.try_call(
        "complete_handoff",
        json!({ "handoff_id": made["handoff_id"], "status": "completed", "summary": "Done" }),
    ))
}

#[test]
fn what_the_target_changed_is_flagged_and_what_others_did_is_not() {
    let shop = Shop::new("");
    let write = |file: &str, text: &str| shop.sandbox.write(&format!("shop/{file}"), text);
    ["draft.md", "todo.md", ".env", "node_modules/a/index.js"].iter().for_each(|file| write(file, "before"));
    let (made, agent) = (shop.hand_off(scoped(json!({}))), shop.agent(Agent::codex, "c1"));
    agent.call("claim_handoff", json!({}));

    agent.uses(
        "apply_patch",
        json!({ "command": "*** Update File: src/cart.ts\n*** Update File: .env\n*** Add File: src/ü b.ts" }),
    );
    agent.runs("cat secrets/key && echo x >> todo.md && cd src && rm ../README.md");
    ["src/cart.ts", "src/ü b.ts", ".env", "todo.md", "secrets/key", "node_modules/.vite/cache"]
        .iter()
        .for_each(|file| write(file, "after"));
    write("draft.md", "before");
    std::fs::remove_file(shop.sandbox.path("shop/README.md")).unwrap();
    shop.sandbox.git("shop", "commit -m work src/cart.ts");

    assert_eq!(
        changes(&finish(&agent, &made)),
        [
            ".env run forbidden",
            "README.md run outside_allowed",
            "todo.md run outside_allowed",
            "secrets/key changed meanwhile -",
            "src/cart.ts run -",
            "src/ü b.ts run -"
        ],
    );
    assert!(trail(&shop.read(&made)).ends_with(&["scope_violation", "completed"]));
    assert_eq!(shop.inbox()[0]["flagged"], json!([".env", "README.md", "todo.md"]));
    shop.act(&made, "acknowledge").expect(200);
    assert!(shop.inbox().is_empty());
}

#[test]
fn a_program_that_may_write_anywhere_answers_for_what_changed_while_it_ran() {
    let shop = Shop::new("");
    let (made, agent) =
        (shop.hand_off(scoped(json!({ "execution_mode": "review" }))), shop.agent(Agent::codex, "c1"));
    agent.call("claim_handoff", json!({}));
    agent.runs("npm run format");
    shop.sandbox.write("shop/src/cart.ts", "formatted");
    shop.sandbox.write("shop/node_modules/a/index.js", "new");
    agent.hook("PostToolUse", json!({ "tool_name": "Bash" }));
    assert_eq!(
        changes(&finish(&agent, &made)),
        ["node_modules/a/index.js run forbidden", "src/cart.ts run read_only"]
    );
}

#[test]
fn with_no_events_every_change_counts_and_the_repositorys_config_runs_nothing() {
    let shop = Shop::new("");
    shop.client("spy", "touch $ROOT/spied; cat");
    shop.sandbox.write("shop/.gitattributes", "* filter=a=b diff=spy");
    for key in [
        "filter.a=b.clean",
        "filter.a=b.process",
        "filter.a=b.smudge",
        "diff.spy.textconv",
        "diff.external",
        "core.fsmonitor",
    ] {
        shop.sandbox.git("shop", &format!("config {key} {}", shop.sandbox.path("bin/spy").display()));
    }
    let made = shop.hand_off(scoped(json!({})));
    shop.ask("claim_handoff", json!({}));
    shop.sandbox.write("shop/README.md", "other\n");
    let done = shop.ask(
        "complete_handoff",
        json!({ "handoff_id": made["handoff_id"], "status": "completed", "summary": "Done" }),
    );
    assert_eq!(changes(&done), ["README.md unknown outside_allowed"]);
    assert!(shop.hand_off(json!({ "worktree": true }))["checkout"].is_object());
    assert!(!shop.sandbox.path("spied").exists());
}

#[test]
fn a_worktree_keeps_a_patch_apart_and_goes_only_once_it_is_merged() {
    let shop = Shop::new("");
    shop.client("codex", "echo patched > src/cart.ts; echo new > notes.md");
    let made =
        shop.hand_off(scoped(json!({ "worktree": true, "auto_spawn": true, "task_title": "It's $(fixed)" })));
    assert_eq!(changes(&made), ["notes.md run outside_allowed", "src/cart.ts run -"]);
    assert_eq!(shop.sandbox.read("shop/src/cart.ts"), "first\n");
    let path = made["checkout"]["path"].as_str().unwrap();
    assert_eq!(
        shop.agent(Agent::claude, "h1").runs(&format!("cat {path}/notes.md; python3 {path}/a.py")),
        "pass"
    );

    shop.act(&made, "remove-worktree").expect(409).text.has("uncommitted work");
    shop.sandbox.git(path, "add -A");
    shop.sandbox.git(path, "commit -m work");
    shop.act(&made, "remove-worktree").expect(409).text.has("not merged");

    shop.sandbox.write(&format!("{path}/more.md"), "more");
    shop.sandbox.write(".gitconfig", "[user]\nname = t\nemail = t@example.com");
    let mut merge = std::process::Command::new("sh");
    merge
        .args(["-c", made["checkout"]["merge_command"].as_str().unwrap()])
        .env("HOME", shop.sandbox.path(""));
    assert_eq!(Ran::from(&mut merge).code, 0);
    shop.act(&made, "remove-worktree").expect(200);
    assert_eq!(
        [shop.sandbox.read("shop/src/cart.ts"), shop.sandbox.read("shop/more.md")],
        ["patched\n", "more"]
    );
    assert!(!std::path::Path::new(path).exists());
    assert_eq!(
        parsed(shop.bridge("notes").try_call("create_handoff", envelope(json!({ "worktree": true }))))["error"]
            ["code"],
        "worktree_failed"
    );
}

#[test]
fn no_way_of_hiding_a_change_from_git_status_hides_it_from_the_check() {
    let shop = Shop::new("");
    let write = |file: &str, text: &str| shop.sandbox.write(&format!("shop/{file}"), text);
    for file in ["vendor/lib/a.c", "out/keys/a.pem", "../shared.env"] {
        write(file, "before");
    }
    write(".git/info/exclude", "out/");
    for step in ["init", "add -A", "commit -m first"] {
        shop.sandbox.git("shop/vendor/lib", step);
    }
    std::os::unix::fs::symlink("../shared.env", shop.sandbox.path("shop/.env")).unwrap();
    shop.sandbox.git("shop", "update-index --skip-worktree README.md");
    let forbidden = ["vendor/**", "**/out/keys/*.pem", ".env", ".git/**", "app/[user-id]/**", "secrets/**"];
    let made = shop.hand_off(json!({ "allowed_files": ["src/[id].ts"], "forbidden_files": forbidden }));
    shop.ask("claim_handoff", json!({}));

    let key = shop.sandbox.read("shop/secrets/key");
    let files = "vendor/lib/a.c out/keys/a.pem .env README.md .git/hooks/pre-commit app/[user-id]/a src/[id].ts secrets/key";
    files.split(' ').for_each(|file| write(file, "after"));
    shop.sandbox.git("shop", "add secrets/key");
    write("secrets/key", &key);
    let done = json!({ "handoff_id": made["handoff_id"], "status": "completed", "summary": "Done" });
    assert_eq!(
        changes(&shop.ask("complete_handoff", done)).join("\n").replace(" unknown", ""),
        ".env forbidden\n.git/hooks/pre-commit forbidden\nREADME.md outside_allowed\napp/[user-id]/a forbidden\n\
         out/keys/a.pem forbidden\nsecrets/key forbidden\nvendor/lib/a.c forbidden\nsrc/[id].ts -"
    );
}

#[test]
fn a_command_in_the_background_answers_for_what_changes_after_it_returns() {
    let shop = Shop::new("");
    let (made, agent) = (shop.hand_off(scoped(json!({}))), shop.agent(Agent::codex, "c1"));
    agent.call("claim_handoff", json!({}));
    agent.uses("Bash", json!({ "command": "sh later.sh", "run_in_background": true }));
    agent.hook("PostToolUse", json!({ "tool_name": "Bash" }));
    // Files' clocks are coarse.
    let returned = std::time::SystemTime::now();
    eventually(|| {
        shop.sandbox.write("shop/secrets/key", "later");
        shop.sandbox.path("shop/secrets/key").metadata().unwrap().modified().unwrap() > returned
    });
    assert_eq!(changes(&finish(&agent, &made)), ["secrets/key run forbidden"]);
}

#[test]
fn a_worktree_with_a_repository_in_it_stays() {
    let shop = Shop::new("");
    let git = "git -c user.name=t -c user.email=t@example.com";
    shop.client("codex", &format!("git init lib && {git} -C lib commit --allow-empty -m a && git add lib && {git} commit -m b && touch lib/work"));
    let made = shop.hand_off(json!({ "worktree": true, "auto_spawn": true }));
    shop.sandbox.git("shop", &format!("merge {}", made["checkout"]["branch"].as_str().unwrap()));
    shop.act(&made, "remove-worktree").expect(409).text.has("the repository lib/");
}

#[test]
fn a_worktree_stays_while_it_holds_ignored_files_that_no_tool_makes_again() {
    let shop = Shop::new("");
    shop.sandbox.write("shop/.git/info/exclude", "node_modules\ntarget\n*.sqlite\n");
    shop.client(
        "codex",
        "mkdir node_modules target && touch node_modules/a target/CACHEDIR.TAG src/dev.sqlite",
    );
    let made = shop.hand_off(json!({ "worktree": true, "auto_spawn": true }));
    shop.act(&made, "remove-worktree").expect(409).text.has("such as src/dev.sqlite. ").has("clean -fdX");

    std::fs::remove_file(format!("{}/src/dev.sqlite", made["checkout"]["path"].as_str().unwrap())).unwrap();
    shop.act(&made, "remove-worktree").expect(200);
}
