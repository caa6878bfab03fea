use itertools::Itertools;
use proptest::{prelude::*, test_runner::TestRunner};

use crate::support::*;

/// Such as `note #1`, for each hit.
fn found(server: &Server, arguments: Value) -> Vec<String> {
    let hits = server.call("memory_search", arguments);
    hits.lines().filter_map(|line| Some(line.strip_prefix("- ")?.split(" · ").next()?.to_owned())).collect()
}

fn find(server: &Server, query: &str) -> Vec<String> {
    found(server, json!({ "query": query }))
}

fn remember(server: &Server, title: &str, body: &str) {
    let note = json!({ "scope": "global", "kind": "user", "title": title, "body": body, "op": "add", "force_new": true });
    server.call("memory_add", note);
}

/// One item of each kind that holds "zebra".
fn zoo() -> Server {
    let server = Server::shop("");
    let write = |tool, arguments| server.call(tool, in_shop(arguments));
    write(
        "memory_add",
        json!({ "scope": "project", "kind": "user", "title": "Stripes", "body": "Horses\nZebra", "tags": ["savanna"] }),
    );
    write("decision_add", json!({ "text": "Keep the zebra", "task": TASK }));
    write(
        "doc_update",
        json!({ "doc": "spec", "body": "# Zoo\n\nLions\n\nA zebra", "reason": "a", "base_version": 0 }),
    );
    server.on_task("report_add", json!({ "body": "verified · S · fed them\n\nThe zebra ate" }));
    server.comment("Is the zebra well?");
    write("task_create", json!({ "title": "Zebra crossing", "tracker_ref": "POL-358" }));
    server.call(
        "create_quick_handoff",
        json!({ "target_agent": "codex", "task": "Count\nevery zebra", "board_task": TASK }),
    );
    server
}

#[test]
fn every_kind_is_found_with_its_place_and_its_best_line() {
    let server = zoo();
    let kinds = ["note", "decision", "doc", "report", "comment", "task"];
    let each = kinds.map(|kind| server.call("memory_search", json!({ "query": "zebra", "kinds": [kind] })));
    snapshot!("memory_search", each.join("\n"));
    server
        .call("memory_search", json!({ "query": "zebra", "kinds": "handoff" }))
        .has("- handoff h_")
        .has("line 2: every zebra");
    assert_eq!(find(&server, "zebra").len(), 7);
    assert_eq!(found(&server, json!({ "query": "zebra", "limit": 2 })).len(), 2);
    assert_eq!(server.get("/search?q=zebra&kinds=doc,note").as_array().unwrap().len(), 2);
    for (query, hit) in [
        ("savanna", "note #1"),
        ("spec", "doc spec"),
        ("POL-358", "task acme-shop-2"),
        ("ACME-SHOP-2", "task acme-shop-2"),
    ] {
        assert_eq!(find(&server, query), [hit]);
    }
}

#[test]
fn a_project_gets_its_own_items_and_the_global_and_role_notes() {
    let server = zoo();
    server.call("project_upsert", json!({ "slug": "other" }));
    remember(&server, "Everywhere", "zebra");
    server.call(
        "memory_add",
        json!({ "scope": "role", "role": "keeper", "kind": "user", "title": "Feeding", "body": "zebra" }),
    );
    server.call("create_quick_handoff", json!({ "target_agent": "codex", "task": "A zebra of no project" }));
    assert_eq!(found(&server, json!({ "query": "zebra", "project": "other" })), ["note #3", "note #2"]);
    assert_eq!(found(&server, in_shop(json!({ "query": "zebra" }))).len(), 9);
    for (scope, hit) in [("project", "note #1"), ("global", "note #2"), ("role", "note #3")] {
        assert_eq!(found(&server, in_shop(json!({ "query": "zebra", "scope": scope }))), [hit]);
    }
}

#[test]
fn the_index_follows_each_change_and_no_refused_one() {
    let server = zoo();
    let write = |tool, arguments| server.try_call(tool, in_shop(arguments));
    write("doc_update", json!({ "doc": "spec", "body": "An okapi", "reason": "a", "base_version": 1 }))
        .unwrap();
    write("decision_add", json!({ "text": "Keep the okapi", "supersedes": 1 })).unwrap();
    write("decision_add", json!({ "text": "Keep the walrus", "supersedes": 1 })).unwrap_err();
    server.call("memory_update", json!({ "id": 1, "base_version": 1, "body": "okapi" }));
    server.call("task_update", json!({ "task": "acme-shop-2", "title": "Crossing", "progress": "okapi" }));
    let handoff = server.get("/handoffs")["items"][0]["id"].take();
    server.call("claim_handoff", json!({ "handoff_id": handoff }));
    server.call(
        "complete_handoff",
        json!({ "handoff_id": handoff, "status": "completed", "summary": "One okapi" }),
    );

    let kinds =
        |query| find(&server, query).iter().map(|hit| hit.split(' ').next().unwrap()).sorted().join(" ");
    assert_eq!(kinds("zebra"), "comment handoff report");
    assert_eq!(kinds("okapi"), "decision doc handoff note report task");
    assert_eq!(kinds("walrus"), "");
}

#[test]
fn words_match_by_prefix_and_stem_whatever_their_case_accents_or_script() {
    let server = Server::shop("");
    let cases = [
        ("The retries kept running", "retry|RUNS|runn|kept retrying", "runtime|retry late"),
        ("Оплата новой картой, ещё раз", "оплаты|новые карты|ЕЩЕ|карт|картои", "оплот"),
        ("Crème brûlée, Größe, Łódź, cafe\u{301}s", "creme BRULEE|grosse|lodz|café", "cream"),
        (
            "支付失败后自动重试。東京でリリースを確認した",
            "重试|自动重试|支付 失败|败|リリース|ﾘﾘｰｽ|確認|た",
            "重支|京都",
        ),
        ("使用Redis缓存 결제가 실패했다", "redis|缓存|Redis缓存|결제|실패", "存缓"),
        ("snake_case and ＦＵＬＬ width", "case|snake_case|full", "k"),
        ("getUserById doesn’t work in v1.2.3, l'été", "UserById|user|doesnt|doesn't|1.2.3|v1.2|ete", "serby"),
    ];
    for (number, (text, hits, misses)) in (1..).zip(cases) {
        remember(&server, "Title", &format!("Nothing here\n{text}"));
        for query in hits.split('|') {
            assert_eq!(find(&server, query), [format!("note #{number}")], "{query}");
            server.call("memory_search", json!({ "query": query })).has("line 2: ");
        }
        misses.split('|').for_each(|query| assert!(find(&server, query).is_empty(), "{query}"));
    }
}

#[test]
fn a_title_hit_ranks_first_and_the_line_with_most_words_is_shown() {
    let server = Server::shop("");
    remember(&server, "Refund policy", &"filler ".repeat(900));
    remember(&server, "Other", &"refund policy ".repeat(40));
    remember(
        &server,
        "Long",
        &format!("A refund\nA policy\n{} the refunds policy {}", "before ".repeat(90), "after ".repeat(90)),
    );
    assert_eq!(find(&server, "refund policy"), ["note #1", "note #2", "note #3"]);
    server
        .call("memory_search", json!({ "query": "refund policy" }))
        .has("line 3: …")
        .has("before the refunds policy after");
}

#[test]
fn no_query_and_no_text_is_an_error() {
    let server = zoo();
    for query in [
        "a:b",
        "\"",
        "AND",
        "*",
        "(zebra",
        "NEAR(a b)",
        "title:x",
        "-zebra^",
        "",
        "\0",
        &"many words ".repeat(9_000),
    ] {
        find(&server, query);
    }
    assert_eq!(find(&server, "\"zebra\" OR lions"), [""; 0]);
    let checked = TestRunner::new(ProptestConfig {
        cases: 150,
        failure_persistence: None,
        ..ProptestConfig::default()
    })
    .run(&r"(\PC|[\p{Han}\p{M}\p{No}ﾞー＂＊ ]){1,24}", |text| {
        let text = format!("x {text}");
        remember(&server, &text, &text);
        prop_assert!(!find(&server, &text).is_empty());
        Ok(())
    });
    checked.unwrap();
}
