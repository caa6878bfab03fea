use crate::support::*;

fn block(label: &str, base_version: u32, body: &str) -> Value {
    in_shop(json!({ "label": label, "base_version": base_version, "body": body }))
}

fn shop_with_folder() -> Server {
    let server = Server::shop("");
    server.call("project_upsert", json!({ "slug": "acme-shop", "repo_path": "/srv/shop" }));
    server
}

fn owners(server: &Server, path: &str, body: &str) {
    let new = json!({ "base_version": 0, "body": body, "owner_only": true, "char_limit": 20_000 });
    server.api("PUT", &format!("/blocks/{path}"), new).expect(200);
}

#[test]
fn a_block_is_held_to_its_limit_and_its_version() {
    let server = Server::shop("");
    assert_eq!(
        server.logged_by(|| server.call("block_set", block("Focus", 0, "Checkout"))),
        ["block.updated"]
    );
    snapshot!("block_get", server.call("block_get", in_shop(json!({ "label": "focus" }))));
    server
        .refuse("block_set", block("focus", 1, &"é".repeat(2_001)))
        .has("2001 characters")
        .has("limit is 2000");
    server.refuse("block_set", block("focus", 0, "Mine")).has("is at version 1").has("Checkout");
    server.refuse("block_set", block("other", 1, "Mine")).has("The blocks are: focus");
    assert!(server.logged_by(|| server.call("block_set", block("focus", 1, "Checkout"))).is_empty());

    let mut longer = block("focus", 1, &"é".repeat(2_001));
    longer["char_limit"] = 20_001.into();
    server.refuse("block_set", longer.clone()).has("1 to 20000");
    longer["char_limit"] = 3_000.into();
    server.call("block_set", longer).has("version 2 · 2001/3000");
}

#[test]
fn the_list_is_of_the_project_or_of_the_global_scope() {
    let server = Server::shop("");
    server.call("block_set", block("focus", 0, "Checkout"));
    server.call(
        "block_set",
        json!({ "label": "tone", "base_version": 0, "body": "Brief", "description": "How to write" }),
    );
    server.call("block_get", in_shop(json!({}))).has("**focus**").lacks("tone");
    server.call("block_get", json!({})).has("**tone** · global").has("How to write").lacks("focus");
    server.call("block_get", in_shop(json!({ "label": "tone" }))).has("Brief");
}

#[test]
fn an_agent_reads_an_owner_only_block_and_cannot_change_unlock_or_delete_it() {
    let server = Server::shop("");
    owners(&server, "rules?project=acme-shop", "Use pnpm");
    server.call("block_get", in_shop(json!({ "label": "rules" }))).has("owner-only").has("Use pnpm");
    let mut as_owner = block("RULES", 1, "Use npm");
    as_owner["session"] = "owner".into();
    server.refuse("block_set", as_owner).has("Only the owner");
    let path = "/blocks/rules?project=acme-shop&base_version=1";
    for (method, body) in [("PUT", r#"{"base_version":1,"owner_only":false}"#), ("DELETE", "")] {
        server.send(&server.agent_token, method, &format!("/api/v1{path}"), body).expect(403);
    }
    server.api("PUT", path, json!({ "base_version": 1, "owner_only": false })).expect(200);
    server.call("block_set", block("rules", 2, "Use npm"));
    server.api("DELETE", path, Value::Null).expect(409);
}

#[test]
fn a_starting_session_gets_the_global_blocks_and_its_projects_and_learns_whose_they_are() {
    let server = shop_with_folder();
    server.call("project_upsert", json!({ "slug": "other" }));
    server.call("block_set", block("focus", 0, "```\nCheckout"));
    owners(&server, "tone", "Be brief");
    owners(&server, "theirs?project=other", "Elsewhere");
    let greeting = Agent::claude(&server, "h1").at("/srv/shop").start();
    snapshot!("blocks_at_start", greeting[greeting.find("Block `").unwrap()..].to_owned());
    Agent::codex(&server, "c1").at("/nowhere").start().has("Be brief").lacks("Checkout");
}

#[test]
fn blocks_never_take_the_greeting_past_its_clients_limit_and_the_owners_come_first() {
    let server = shop_with_folder();
    (0..20).for_each(|n| _ = server.call("block_set", block(&format!("agents-{n}"), 0, &"a".repeat(1_500))));
    owners(&server, "long", &"Б".repeat(7_000));
    owners(&server, "short", "Use pnpm");

    let claudes = Agent::claude(&server, "h1").at("/srv/shop").start();
    claudes.has("Use pnpm").has(&"Б".repeat(7_000)).has("block_get before you start: agents-");
    assert!(claudes.encode_utf16().count() <= 10_000);
    let codexs = Agent::codex(&server, "c1").at("/srv/shop").start();
    codexs.has("Use pnpm").has("ББ…\n").has("before you start: long, agents-");
    assert!(codexs.len() <= 10_000);
}
