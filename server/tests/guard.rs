//! The guard's decisions, its journal, and how it holds with no server.

use crate::support::*;

const GET_PODS: &str = "kubectl --context acme-live get pods";

/// Through `relaybay hook`.
fn hook(server: &Server, client: &str, command: &str) -> Value {
    hook_with(server, &["hook", "--client", client], &[], command)
}

fn hook_with(server: &Server, args: &[&str], variables: &[(&str, &str)], command: &str) -> Value {
    let fields = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    let event = Agent::claude(server, "h1").payload("PreToolUse", fields);
    let ran = Ran::from(server.sandbox.feed(args, variables, &event));
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    serde_json::from_str(&ran.stdout).unwrap_or_default()
}

#[test]
fn each_level_and_mode_gives_the_decision_of_the_table() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1");
    let table = [
        ("full", GET_PODS, "pass pass pass"),
        ("full", DELETE_POD, "pass pass pass"),
        ("read", GET_PODS, "pass pass pass"),
        ("read", DELETE_POD, "log warn deny"),
        ("read", "kubectl --context acme-live $VERB", "log warn ask"),
        ("none", GET_PODS, "log warn deny"),
        ("ask", GET_PODS, "log ask ask"),
        ("ask", DELETE_POD, "log ask ask"),
    ];
    for (level, command, decisions) in table {
        server.api("PATCH", &format!("{LIVE}?confirm=true"), json!({ "level": level })).expect(200);
        for (mode, expected) in ["log", "warn", "block"].into_iter().zip(decisions.split(' ')) {
            server.set_policy("global", json!({ "guard": { "mode": mode } }));
            assert_eq!(agent.runs(command), expected.replace("log", "pass"), "{level} {mode} {command}");
            assert_eq!(server.journal()[0]["payload"]["decision"], expected);
        }
        server.set_policy("global", json!({ "guard": { "mode": "off" } }));
        assert_eq!(server.logged_by(|| assert_eq!(agent.runs(command), "pass")), [""; 0]);
    }
}

#[test]
fn a_refusal_names_what_led_to_it_and_still_carries_the_owners_comment() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.comment("Careful");
    snapshot!("guard_denial", format!("{:#}", agent.uses("Bash", json!({ "command": DELETE_POD }))));
    assert!(agent.uses("Bash", json!({ "command": GET_PODS })).is_null());
}

#[test]
fn codex_is_refused_what_claude_is_asked_about() {
    let server = Server::guarded();
    server.set_policy("acme-shop/test", json!({ "levels.test.default": "ask" }));
    let command = "kubectl --context acme-test get pods";
    assert_eq!(
        [Agent::claude(&server, "h1").runs(command), Agent::codex(&server, "h2").runs(command)],
        ["ask", "deny"]
    );
    assert_eq!(Agent::claude(&server, "h1").runs(&format!("{command}; {DELETE_POD}")), "deny");
    assert_eq!(server.journal().len(), 1, "only live stands are journalled");
}

#[test]
fn a_capability_has_its_own_level_and_the_stricter_of_two_decides() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1");
    server.set_policy("acme-shop", json!({ "levels": { "live": { "db": "none", "kubectl": "none" } } }));
    server
        .api(
            "PATCH",
            &format!("{LIVE}?confirm=true"),
            json!({ "overrides": { "kubectl": "full", "ssh": "full" } }),
        )
        .expect(200);
    let expected = [
        (DELETE_POD, "pass"),
        ("helm --kube-context acme-live uninstall shop", "deny"),
        ("psql -h db.acme.com -c 'select 1'", "deny"),
        ("psql -h shop.acme.com -c 'select 1'", "deny"),
        ("ssh prod 'psql -c \"select 1\"'", "deny"),
        ("curl https://shop.acme.com", "pass"),
        ("ssh prod reboot", "pass"),
        ("ssh prod 'psql -c \"drop table a\"'", "deny"),
        ("echo db.acme.com; git commit -m db.acme.com", "pass"),
    ];
    assert_eq!(expected.map(|(command, _)| agent.runs(command)), expected.map(|(_, decision)| decision));
}

#[test]
fn the_policy_disables_rules_and_adds_patterns() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1");
    let pattern = |id, capability| json!({ "id": id, "capability": capability, "command": "^acmectl", "change": format!(r"\b{id}\b"), "description": "" });
    server.set_policy("global", json!({ "guard": { "disable": ["kubectl-change"], "patterns": [pattern("nuke", "kubectl"), pattern("zap", "db")] } }));
    let commands = [
        DELETE_POD,
        "sudo acmectl --env acme-live NUKE",
        "acmectl --env acme-live zap",
        "other nuke acme-live",
        "echo acmectl acme-live nuke",
    ];
    assert_eq!(commands.map(|command| agent.runs(command)), ["pass", "deny", "pass", "pass", "pass"]);
    server.set_policy(
        "acme-shop/live",
        json!({ "guard": { "disable-": ["kubectl-change"], "patterns-": ["nuke"] } }),
    );
    assert_eq!([agent.runs(commands[0]), agent.runs(commands[1])], ["deny", "pass"]);
}

#[test]
fn other_servers_tools_are_guarded_by_their_names_and_all_their_strings() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1");
    let calls = [
        ("mcp__k8s__delete_pod", json!({ "target": { "clusters": ["acme-live"] } }), "deny"),
        ("mcp__k8s__scaleDeployment", json!({ "context": "prod" }), "deny"),
        ("mcp__pg__query", json!({ "url": "postgres://db.acme.com/shop", "sql": "DELETE FROM a" }), "deny"),
        ("mcp__web__fetch", json!({ "url": "https://shop.acme.com/a", "method": "POST" }), "deny"),
        ("mcp__term__shell", json!({ "command": "ssh prod reboot" }), "deny"),
        ("mcp__github__push_files", json!({ "owner": "acme", "repo": "gitops" }), "deny"),
        ("mcp__files__read_file", json!({ "path": server.sandbox.path("home/owner.token") }), "deny"),
        ("mcp__ssh__ssh", json!({ "host": "prod", "command": "rm -rf /x" }), "deny"),
        ("mcp__k8s__generic", json!({ "context": "acme-live", "command": "delete" }), "deny"),
        ("mcp__web__search", json!({ "query": "create ingress for shop.acme.com" }), "pass"),
        (
            "mcp__files__write_file",
            json!({ "path": "README.md", "content": "See https://shop.acme.com" }),
            "pass",
        ),
        ("mcp__github__create_pull_request", json!({ "owner": "acme", "repo": "gitops" }), "pass"),
        ("mcp__deploy__list_pods", json!({ "context": "acme-live" }), "pass"),
        ("mcp__ci__get_workflow_run", json!({ "environment": "acme-live" }), "pass"),
        ("mcp__pg__query", json!({ "host": "db.acme.com", "sql": "select 'delete from a'" }), "pass"),
        ("mcp__k8s__delete_pod", json!({ "context": "acme-test", "name": "prod" }), "pass"),
        ("mcp__github__create_issue", json!({ "title": "shop.acme.com is slow" }), "pass"),
        ("mcp__relaybay__task_update", json!({ "progress": DELETE_POD }), "pass"),
    ];
    for (tool, input, expected) in calls {
        assert_eq!(decision(&agent.uses(tool, input.clone())), expected, "{tool} {input}");
    }
}

#[test]
fn file_tools_are_kept_only_from_the_home_and_in_every_mode() {
    let server = Server::guarded();
    server.set_policy("global", json!({ "guard": { "mode": "off" } }));
    let (root, home) = (server.sandbox.path(""), server.sandbox.path("home"));
    std::os::unix::fs::symlink(&home, server.sandbox.path("link")).unwrap();
    let agent = Agent::claude(&server, "h1").at(root.to_str().unwrap());
    let calls = [
        ("Read", json!({ "file_path": home.join("owner.token") }), "deny"),
        ("Read", json!({ "file_path": "link/owner.token" }), "deny"),
        ("Write", json!({ "file_path": "~/home/policy.json", "content": "{}" }), "deny"),
        ("Grep", json!({ "pattern": ".", "path": home }), "deny"),
        ("Glob", json!({ "pattern": "home/*.token" }), "deny"),
        (
            "apply_patch",
            json!({ "command": "*** Begin Patch\n*** Add File: home/policy.json\n+{}\n*** End Patch" }),
            "deny",
        ),
        ("Bash", json!({ "command": "cat link/owner.token" }), "deny"),
        ("Glob", json!({ "pattern": "**/*.rs" }), "pass"),
        (
            "Write",
            json!({ "file_path": "notes.md", "content": format!("{DELETE_POD} {}", home.display()) }),
            "pass",
        ),
        ("apply_patch", json!({ "command": format!("*** Add File: a.sh\n+{DELETE_POD}") }), "pass"),
    ];
    for (tool, input, expected) in calls {
        assert_eq!(decision(&agent.uses(tool, input.clone())), expected, "{tool} {input}");
    }
}

#[test]
fn a_shared_name_follows_the_callers_project_or_else_the_strictest() {
    let server = Server::guarded();
    server.call("project_upsert", json!({ "slug": "blog", "repo_path": "/srv/blog" }));
    server.add_stand("blog", json!({ "name": "mine", "kind": "test", "access": [{ "kind": "ssh", "fields": { "alias": "prod" } }] }));
    let (in_blog, elsewhere) =
        (Agent::claude(&server, "h1").at("/srv/blog/src"), Agent::claude(&server, "h2").at("/tmp"));
    assert_eq!(
        [in_blog.runs("ssh prod reboot"), elsewhere.runs("ssh prod reboot"), in_blog.runs(DELETE_POD)],
        ["pass", "deny", "deny"]
    );
}

#[test]
fn the_journal_has_each_touch_of_live_on_the_agents_task_with_secrets_masked() {
    let server = Server::guarded();
    server.set_policy("global", json!({ "secrets": { "disable": ["secret-assignment"] } }));
    let agent = Agent::claude(&server, "h1").on_the_task();
    agent.runs(&format!(
        "PGPASSWORD=hunter22 psql -h db.acme.com -U $USER -c 'drop table {}'",
        "a".repeat(300)
    ));
    agent.runs(GET_PODS);
    assert_eq!(
        server.logged_by(|| agent.runs("kubectl --context acme-test delete pod x; echo acme-live")),
        [""; 0]
    );

    let [read, denied] = server.get("/activity?live=true&task=acme-shop-1")["items"]
        .as_array()
        .unwrap()
        .clone()
        .try_into()
        .unwrap();
    assert_eq!(
        read["payload"],
        json!({ "environment": "live", "tool": "Bash", "command": GET_PODS, "decision": "pass", "level": "read", "rule": null })
    );
    assert_eq!(
        [&denied["payload"]["decision"], &denied["payload"]["rule"], &denied["actor"]["name"]],
        ["deny", "sql-change", "acme-shop"]
    );
    let command = denied["payload"]["command"].as_str().unwrap();
    assert_eq!(command.has("PGPASSWORD=[secret] psql -h db.acme.com -U $USER").chars().count(), 200);
}

#[test]
fn it_holds_while_the_server_is_down_and_the_journal_catches_up() {
    let mut server = Server::guarded();
    Agent::claude(&server, "h1").on_the_task();
    server.sandbox.write("home/policy.json", r#"{ "levels": { "test": { "default": "ask" } } }"#);
    server.call("policy_get", json!({}));
    server.kill();
    server.sandbox.write("home/policy.json", "{ broken");

    let on_test = "ssh web-test uptime";
    let asked = [
        ("claude-code", DELETE_POD),
        ("codex", DELETE_POD),
        ("codex", GET_PODS),
        ("claude-code", on_test),
        ("codex", on_test),
        ("codex", "relaybay open"),
    ];
    assert_eq!(
        asked.map(|(client, command)| decision(&hook(&server, client, command)).to_owned()),
        ["deny", "deny", "pass", "ask", "deny", "deny"]
    );

    server.sandbox.write("home/policy.json", "");
    server.restart();
    let lines: Vec<_> = server
        .journal()
        .iter()
        .map(|line| format!("{} {}", line["task"], line["payload"]["decision"]))
        .collect();
    assert_eq!(lines, ["pass", "deny", "deny"].map(|decision| format!(r#""acme-shop-1" "{decision}""#)));
    assert_eq!(server.sandbox.path("home/spool").read_dir().unwrap().count(), 0);
}

#[test]
fn a_server_that_is_too_slow_costs_neither_the_refusal_nor_a_second_line() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1").on_the_task();
    server.sandbox.while_locked(|| assert_eq!(decision(&hook(&server, "claude-code", DELETE_POD)), "deny"));
    agent.runs("ls");
    assert_eq!(server.journal().len(), 1);
}

#[test]
fn with_a_database_that_cannot_be_read_a_change_is_asked_about() {
    let mut server = Server::guarded();
    server.sandbox.output(&["stop"]);
    server.kill();
    server.sandbox.write("home/relaybay.db", "not a database");
    assert_eq!(
        [
            decision(&hook(&server, "claude-code", DELETE_POD)),
            decision(&hook(&server, "claude-code", "cargo build"))
        ],
        ["ask", "pass"]
    );
}

#[test]
fn half_an_emoji_hides_no_command() {
    let server = Server::guarded();
    let fields =
        json!({ "tool_name": "Bash", "tool_input": { "command": format!("echo HALF; {DELETE_POD}") } });
    let event = Agent::claude(&server, "h1").payload("PreToolUse", fields).replace("HALF", r"\ud83d");
    assert_eq!(
        decision(&server.send(&server.agent_token, "POST", "/hooks/claude-code", &event).json()),
        "ask"
    );
}

#[test]
fn trying_a_command_gives_the_ruling_and_leaves_no_trace() {
    let server = Server::guarded();
    let logged = server.logged_by(|| {
        let ruling = server.api("POST", "/projects/acme-shop/guard", json!({ "command": DELETE_POD })).json();
        assert_eq!(
            [&ruling["decision"], &ruling["touches"][0]["rule"], &ruling["touches"][0]["matched"]],
            ["deny", "kubectl-change", "acme-live"]
        );
    });
    assert_eq!(logged, [""; 0]);
}

#[test]
fn a_command_that_names_no_context_goes_to_the_current_one() {
    let server = Server::guarded();
    let sandbox = &server.sandbox;
    sandbox.write(
        ".kube/config",
        "\u{feff}apiVersion: v1\r\ncontexts: []\r\ncurrent-context: \"acme-live\" # mine\r\n",
    );
    sandbox.write("test.json", r#"{"kind": "Config", "current-context": "acme-test"}"#);
    sandbox.write("unset.yaml", "current-context: \"\"");
    let table = [
        ("deny", "kubectl delete pod x"),
        ("deny", "kubectl config current-context && sudo kubectl -n shop apply -f a.yaml"),
        ("deny", "helm upgrade shop ./chart"),
        ("deny", "KUBECONFIG=~/none:~/unset.yaml:~/.kube/config:~/test.json kubectl delete pod x"),
        ("deny", "cd ~/.kube && kubectl --kubeconfig config delete pod x"),
        ("deny", "nvm use 20 && kind get clusters && kubectx -c && kubectl delete pod x"),
        ("pass", "kubectx acme-test && kubectl delete pod x"),
        ("ask", "kubectl $VERB pod x"),
        ("pass", "kubectl get pods; helm template ./chart; kubectl apply --dry-run=client -f a.yaml"),
        ("pass", "kubectl --context acme-test delete pod x"),
        ("pass", "kubectl config use-context acme-test && kubectl delete pod x"),
        ("pass", "kind create cluster && kubectl apply -f a.yaml"),
        ("pass", "kubectl config set preferences.colors true"),
        ("pass", "kubectl --kubeconfig ~/test.json delete pod x"),
        ("pass", "export KUBECONFIG=~/test.json; helm uninstall shop"),
        ("pass", "ssh web-test kubectl delete pod x"),
        ("pass", "minikube kubectl -- delete pod x"),
    ];
    let own = sandbox.path("test.json");
    let check = || {
        for (expected, command) in table {
            assert_eq!(decision(&hook(&server, "claude-code", command)), expected, "{command}");
        }
        let inherited = [("KUBECONFIG", own.to_str().unwrap())];
        assert_eq!(decision(&hook_with(&server, &["hook"], &inherited, table[0].1)), "pass");
    };
    check();
    let tried = server.api("POST", "/projects/acme-shop/guard", json!({ "command": table[0].1 })).json();
    assert_eq!([&tried["decision"], &tried["touches"][0]["matched"]], ["deny", "acme-live"]);
    let from_afar = ["hook", "--url", &server.url, "--token-file", "home/agent.token"];
    assert_eq!(decision(&hook_with(&server, &from_afar, &[], table[0].1)), "pass");
    sandbox.output(&["stop"]);
    check();
}
