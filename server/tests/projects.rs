use crate::support::*;

#[test]
fn upsert_creates_then_changes_only_the_given_fields() {
    let server = Server::start("");
    server.call("project_list", json!({})).has("No projects");
    let upsert = |arguments| server.call("project_upsert", arguments);

    assert_eq!(
        upsert(json!({ "slug": "shop", "repo_path": "/srv/shop" })),
        "Created project **shop** “shop”."
    );
    assert_eq!(upsert(json!({ "slug": "Shop", "name": "The Shop" })), "Updated project **shop** “The Shop”.");
    assert!(server.logged_by(|| upsert(json!({ "slug": "shop", "name": "The Shop" }))).is_empty());
    assert_eq!(server.get("/projects/shop")["repo_path"], "/srv/shop");

    upsert(json!({ "slug": "shop", "repo_path": "-" }));
    assert_eq!(server.get("/projects/shop")["repo_path"], Value::Null);
}

#[test]
fn a_slug_is_letters_digits_and_dashes() {
    let server = Server::start("");
    for slug in ["Acme Shop", "a/b", "-a", "a_b", "магазин", "", &"a".repeat(64)] {
        server.refuse("project_upsert", json!({ "slug": slug })).has("`slug`");
    }
}

#[test]
fn the_list_counts_each_stage_and_no_name_breaks_its_table() {
    let server = Server::shop("");
    server.call("task_create", json!({ "project": "acme-shop", "title": "Old", "stage": "done" }));
    server.call("project_upsert", json!({ "slug": "odd", "name": "a | b\nc", "repo_path": "/srv/odd" }));
    snapshot!("project_list", server.call("project_list", json!({})));
    server.call("project_list", json!({ "limit": 1 })).lacks("odd").has("offset=1");
}

#[test]
fn an_unknown_project_is_answered_with_the_known_ones() {
    let error = Server::shop("").refuse("project_snapshot", json!({ "project": "acme" }));
    assert_eq!(error, "Unknown project `acme`. Use one of acme-shop, or create it with project_upsert.");
}
