use std::{sync::Barrier, thread};

use crate::support::*;

const SPEC: &str = "# Shop spec\n\nIntro\n\n## Gift cards\n\nThree years.\n\n```sh\n# not a heading\n```\n\n### Limits\n\n€500\n\n\
    ## Gift cards\n\n> # quoted\n\nОплата, `v2`!\n---\n\nLast";

fn edit(base_version: u32, body: &str) -> Value {
    in_shop(json!({ "doc": "spec", "body": body, "reason": "Because", "base_version": base_version }))
}

fn edit_of(section: &str, base_version: u32, body: &str) -> Value {
    let mut edit = edit(base_version, body);
    edit["section"] = section.into();
    edit
}

fn with_spec() -> Server {
    let server = Server::shop("");
    server.call("doc_update", edit(0, SPEC));
    server
}

fn read(server: &Server, mut arguments: Value) -> String {
    arguments["doc"] = "spec".into();
    server.call("doc_get", in_shop(arguments))
}

fn text(server: &Server) -> String {
    server.get("/projects/acme-shop/docs/spec")["body"]["text"].as_str().unwrap().into()
}

#[test]
fn a_new_document_is_titled_as_told_else_by_its_heading_else_by_its_name() {
    let server = Server::shop("");
    server.call("doc_list", in_shop(json!({}))).has("No documents");
    assert_eq!(server.logged_by(|| server.call("doc_update", edit(0, SPEC))), ["document.updated"]);
    for (doc, title, kind) in [("ADR-1.md", Some("Use SQLite"), Some("ADR")), ("plain", None, None)] {
        let new = json!({ "doc": doc, "title": title, "kind": kind, "body": "## Only", "reason": "a", "base_version": 0, "session": "Writer" });
        server.call("doc_update", in_shop(new)).has("Created");
    }
    snapshot!("doc_list", server.call("doc_list", in_shop(json!({}))));
    server.refuse("doc_get", in_shop(json!({ "doc": "nope" }))).has("It has adr-1.md, plain, spec");
    server
        .refuse(
            "doc_update",
            in_shop(json!({ "doc": "../a", "body": "a", "reason": "a", "base_version": 0 })),
        )
        .has("release-notes");
    server
        .refuse("doc_update", in_shop(json!({ "doc": "new", "body": "a", "reason": "a", "base_version": 1 })))
        .has("base_version 0");
}

#[test]
fn a_section_runs_to_the_next_heading_of_its_level_and_code_and_quotes_start_none() {
    let server = with_spec();
    let whole = read(&server, json!({}));
    whole
        .has("pass base_version=1")
        .has("Sections: shop-spec, gift-cards, limits, gift-cards-2, оплата-v2\n")
        .has(SPEC);
    assert_eq!(server.resource("relaybay://doc/acme-shop/spec"), whole);
    for name in ["gift-cards", "#gift-cards"] {
        assert!(read(&server, json!({ "section": name })).ends_with(
            "\n\n## Gift cards\n\nThree years.\n\n```sh\n# not a heading\n```\n\n### Limits\n\n€500"
        ));
    }
    assert!(read(&server, json!({ "section": "gift-cards-2" })).ends_with("\n\n## Gift cards\n\n> # quoted"));
    server
        .refuse("doc_get", in_shop(json!({ "doc": "spec", "section": "quoted" })))
        .has("The anchors are: shop-spec, gift");
}

#[test]
fn a_sections_heading_is_replaced_only_by_a_body_that_starts_with_one() {
    let server = with_spec();
    server.call("doc_update", edit_of("limits", 1, "€900\r\n")).has("version 2");
    assert_eq!(text(&server), SPEC.replace("€500", "€900"));
    server.call("doc_update", edit_of("limits", 2, "### Caps\n\n€500"));
    server.call("doc_update", edit_of("оплата-v2", 3, "#1 is no heading"));
    assert_eq!(text(&server), SPEC.replace("Limits", "Caps").replace("Last", "#1 is no heading"));
    read(&server, json!({ "version": 1 })).has("base_version=4").has("older version 1").has(SPEC);
    server.refuse("doc_get", in_shop(json!({ "doc": "spec", "version": 9 }))).has("1 to 4");
}

#[test]
fn the_same_text_again_writes_no_version() {
    let server = with_spec();
    let logged = server.logged_by(|| {
        server.call("doc_update", edit(1, &SPEC.replace('\n', "\r\n"))).has("unchanged");
        server.call("doc_update", edit_of("limits", 1, "€500")).has("unchanged");
    });
    assert!(logged.is_empty());
    let mut renamed = edit(1, SPEC);
    renamed["title"] = "Blueprint".into();
    server.call("doc_update", renamed).has("“Blueprint” · doc · version 1");
    server.call("memory_search", json!({ "query": "blueprint" })).has("doc spec");
}

#[test]
fn a_stale_write_saves_nothing_and_gets_the_current_text_or_section() {
    let server = with_spec();
    server.call("doc_update", edit_of("limits", 1, "€900"));
    for base in [0, 1, 3] {
        server.refuse("doc_update", edit(base, "Mine")).has("is at version 2").has(&text(&server));
    }
    server
        .refuse("doc_update", edit_of("limits", 1, "Mine"))
        .has("```\n### Limits\n\n€900\n```")
        .lacks("Intro");
    text(&server).lacks("Mine");
}

#[test]
fn of_two_racing_writers_one_wins_and_the_other_gets_the_winners_text() {
    let server = with_spec();
    for base in 1..=20 {
        let start = Barrier::new(2);
        let write = |name: &str| {
            start.wait();
            server.try_call("doc_update", edit(base, &format!("By {name}, in round {base}")))
        };
        let answers = thread::scope(|threads| {
            ["a", "b"].map(|name| threads.spawn(|| write(name))).map(|it| it.join().unwrap())
        });
        let ([Ok(saved), Err(conflict)] | [Err(conflict), Ok(saved)]) = &answers else {
            panic!("{answers:?}")
        };
        saved.has(&format!("version {}", base + 1));
        conflict.has(&format!("base_version={}", base + 1)).has(&text(&server));
    }
}

#[test]
fn history_lists_the_versions_and_with_two_of_them_their_diff() {
    let server = with_spec();
    server.call("doc_update", edit_of("limits", 1, "€900"));
    let history = |from: Option<u32>, to: Option<u32>| {
        server.try_call(
            "doc_history",
            in_shop(json!({ "doc": "spec", "from_version": from, "to_version": to })),
        )
    };
    snapshot!("doc_history", history(Some(1), Some(2)).unwrap());
    history(None, None).unwrap().has("- v1").lacks("@@");
    history(Some(1), None).unwrap_err().has("both");
}

#[test]
fn a_long_document_comes_as_its_outline_and_can_be_read_whole_in_parts() {
    let server = Server::shop("");
    let long: String =
        (1..=3_000).map(|n| format!("## Part {n}\n\n### Detail\n\n{}\n\n", "word ".repeat(120))).collect();
    server.call("doc_update", edit(0, &long));
    let outline = read(&server, json!({}));
    outline
        .has("`section`")
        .has("## Part 2 · part-2 · ")
        .has("more headings are left out")
        .lacks("word word");
    assert!(outline.len() < 45_000);
    read(&server, json!({ "section": "part-3000" })).has("Sections: part-3000, detail-3000").has("word word");
    read(&server, json!({ "offset": 0 })).has("word word").has("call doc_get for version 1 with offset=");
    server.refuse("doc_update", edit(0, "Mine")).has("too long for this answer");
    server.refuse("doc_update", edit_of("part-1", 1, &"more ".repeat(50_000))).has("the limit is 2000000");
}

#[test]
fn two_edits_merge_unless_they_touch_the_same_lines() {
    let server = Server::shop("");
    let merge = |mine, theirs| {
        server.api("POST", "/text/merge", json!({ "base": "a\nb\nc", "mine": mine, "theirs": theirs })).json()
    };
    assert_eq!(merge("A\nb\nc", "a\nb\nC"), json!({ "text": "A\nb\nC\n", "conflicts": 0 }));
    assert_eq!(merge("a\nb\nM", "a\nb\nT")["text"], "a\nb\n<<<<<<< yours\nM\n=======\nT\n>>>>>>> theirs\n");
}

#[test]
fn no_document_note_or_block_takes_a_secret() {
    let server = Server::shop("");
    let secret = "password: hunter2hunter2";
    let writes = [
        ("doc_update", edit(0, secret)),
        ("memory_add", json!({ "scope": "global", "kind": "user", "title": "Login", "body": secret })),
        ("block_set", json!({ "label": "a", "body": secret, "base_version": 0 })),
        ("decision_add", in_shop(json!({ "text": secret }))),
    ];
    let logged = server.logged_by(|| {
        writes.map(|(tool, arguments)| _ = server.refuse(tool, arguments).has("detector: ").lacks("hunter2"))
    });
    assert!(logged.is_empty());
}

#[test]
fn a_section_edit_never_reaches_its_neighbours() {
    let server = Server::shop("");
    let saved =
        "\u{feff}---\rtitle: x\r---\r# T\r\r## C\rc\r\r---\r## C#\rold\r\r---\r## Last <!-- omit -->\rkeep";
    server.call("doc_update", edit(0, saved)).has("“T”");
    read(&server, json!({})).has("Sections: t, c, c-2, last\n");
    server.call("doc_update", edit_of("last", 1, "keep")).has("unchanged");
    server.refuse("doc_update", edit_of("c", 1, "```sh\nopen")).has("swallow");
    server.call("doc_update", edit_of("## C#", 1, "    # install\n    make"));
    text(&server).has("## C\nc\n\n---\n## C#\n\n    # install\n    make\n\n## Last");
    server.call("doc_update", edit_of("t", 2, "Short")).has("version 2 still has them: “C”, “C#”, “Last”");
}
