//! The cases for search, documents, notes and blocks.

use crate::{
    corpus::{Corpus, document, new_note, rare_word, words},
    measure::{Bench, READ, WRITE},
    support::{Value, json},
    tools::{self, Case},
};

pub fn all(bench: &mut Bench, corpus @ Corpus { server, .. }: &Corpus) {
    let search = |query: String| json!({ "query": query, "project": "main" });
    let edit = |doc: &str, body: String, section: Option<&str>| {
        let known =
            server.api("GET", &format!("/projects/extra/docs/{doc}/versions?limit=1"), Value::Null).json();
        let base_version = known["items"][0]["version"].as_u64().unwrap_or(0);
        json!({ "project": "extra", "doc": doc, "body": body, "section": section, "reason": "Edit", "base_version": base_version })
    };
    server.call("doc_update", edit("short", document(10), None));
    server.call("doc_update", edit("long", document(1_000), None));
    let block = || {
        let base_version = server.get("/blocks")[0]["version"].as_u64().unwrap_or(0);
        json!({ "label": "focus", "body": words(80), "base_version": base_version })
    };
    server.call("block_set", block());
    let note = || {
        let id = fastrand::usize(1..3 * corpus.tasks);
        json!({ "id": id, "base_version": server.get(&format!("/notes/{id}"))["version"], "body": words(60) })
    };

    let cases: [Case; _] = [
        ("memory_search, a word", READ, &|| search(rare_word())),
        ("memory_search, two words", READ, &|| search(format!("{} payments", rare_word()))),
        ("memory_search, a word in half of all items", READ, &|| search("retries".into())),
        ("memory_search, four such words", READ, &|| search("retries cart schema timeout".into())),
        ("memory_search, a prefix of four letters", READ, &|| search(rare_word()[..4].into())),
        ("memory_search, Russian", READ, &|| search(format!("оплаты {}", rare_word()))),
        ("memory_search, Chinese", READ, &|| search(format!("购物车 {}", rare_word()))),
        ("decision_list with a query", READ, &|| search(rare_word())),
        ("memory_add, listing candidates", WRITE, &new_note),
        ("memory_update", WRITE, &note),
        ("memory_get", WRITE, &|| json!({ "id": fastrand::usize(1..3 * corpus.tasks) })),
        ("doc_list", READ, &|| json!({ "project": "main" })),
        ("doc_get, 10 kB", READ, &|| json!({ "project": "extra", "doc": "short" })),
        (
            "doc_get, a section of 1 MB",
            READ,
            &|| json!({ "project": "extra", "doc": "long", "section": "part-500" }),
        ),
        ("doc_update, a section of 10 kB", WRITE, &|| edit("short", words(120), Some("part-5"))),
        ("doc_update, a section of 1 MB", WRITE, &|| edit("long", words(120), Some("part-500"))),
        (
            "doc_history, with a diff",
            READ,
            &|| json!({ "project": "extra", "doc": "short", "from_version": 0, "to_version": 1 }),
        ),
        ("block_get", READ, &|| json!({ "label": "focus" })),
        ("block_set", WRITE, &block),
    ];
    tools::time(bench, corpus, &cases);
}
