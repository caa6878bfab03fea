//! The guard against a table of commands, and against any text at all.

use proptest::{prelude::*, test_runner::TestRunner};

use crate::support::*;

/// An entry is a decision and a command. A line that starts with `|` goes on with the command above.
fn table() -> Vec<(String, String)> {
    let text = include_str!("guard_commands.txt").replace("\n|", "\r");
    let entries = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    entries.map(|entry| (entry[..4].trim().into(), entry[5..].replace('\r', "\n"))).collect()
}

#[test]
fn the_table_has_no_miss_and_no_false_alarm() {
    let server = Server::guarded();
    let (agent, table) = (Agent::claude(&server, "h1"), table());
    let wrong: Vec<_> = table
        .iter()
        .map(|(expected, command)| (expected, agent.runs(command), command))
        .filter(|(expected, got, _)| *expected != got)
        .map(|(expected, got, command)| format!("expected {expected}, got {got}: {command}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let harmless = table.iter().filter(|(expected, _)| expected == "pass").count();
    assert!(harmless >= 200 && table.len() - harmless >= 200, "{harmless} of {}", table.len());
}

#[test]
fn no_text_makes_the_guard_fail_or_hides_a_change_before_it() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1");
    let pieces = r#"(\PC|[ \n'"`\\;&|<>(){}$=*~#-]|\$\(|\$\{|<<E\n|\nE\n|<<<|\(\(|\{a,b\}|\$'|for a in |; do |; done|case |if |f\(\) |ssh prod |bash -c |eval |xargs -I|printf %|psql -c |curl -X|sudo |acme-live){0,40}"#;
    let commands = table();
    let damaged = (prop::sample::select(commands), any::<prop::sample::Index>(), pieces).prop_map(
        |((_, command), at, noise)| {
            let (start, end) = command.split_at(command.floor_char_boundary(at.index(command.len())));
            format!("{start}{}{end}", noise.chars().take(3).collect::<String>())
        },
    );
    let checked = TestRunner::new(ProptestConfig {
        cases: 1_500,
        failure_persistence: None,
        ..ProptestConfig::default()
    })
    .run(&prop_oneof![pieces, damaged], |text| {
        prop_assert_ne!(agent.runs(&format!("{DELETE_POD}\n{text}")), "pass");
        agent.uses("mcp__other__run", json!({ "command": text, "sql": text }));
        agent.uses("Glob", json!({ "pattern": text }));
        Ok(())
    });
    checked.unwrap();
    server.log().lacks("panicked");
}

#[test]
fn what_is_too_deep_or_grows_too_much_is_asked_about() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1");
    let read = "kubectl --context acme-live get pods";
    let endless = [
        format!("{}{read}{}", "$(".repeat(20_000), ")".repeat(20_000)),
        format!("{}{read}", "sudo ".repeat(20_000)),
        format!("{}{read}", "case a in a) ".repeat(5_000)),
        format!("a=x; {}{read}", "a=$a$a; ".repeat(80)),
        format!("a=(x); {}{read}", "a+=(\"${a[@]}\"); ".repeat(80)),
        format!("{}{read}{}", "for a in 1 2 3 4 5 6 7 8; do ".repeat(20), "; done".repeat(20)),
        format!("a='eval $a'; eval $a; {read}"),
    ];
    for command in endless {
        assert_eq!(agent.runs(&command), "ask", "{}", &command[..30]);
    }
    assert_eq!(agent.runs(&format!("{}{read}", "true && ".repeat(2_000))), "pass");
}

#[test]
fn five_megabytes_are_guarded_like_a_line() {
    let server = Server::guarded();
    let agent = Agent::claude(&server, "h1");
    let filler = "some notes on acme-live\n".repeat(220_000);
    assert_eq!(agent.runs(&format!("cat > notes.md <<'EOF'\n{filler}EOF\n{DELETE_POD}")), "deny");
    assert_eq!(agent.runs(&format!("cat > notes.md <<'EOF'\n{filler}EOF")), "pass");
    assert_eq!(
        decision(
            &agent
                .uses("mcp__k8s__delete", json!({ "padding": "x".repeat(5 << 20), "context": "acme-live" }))
        ),
        "deny"
    );
}
