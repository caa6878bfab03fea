//! A project with stands, and asking the guard about a call.

use super::{Agent, Server, Value, json};

pub const LIVE: &str = "/projects/acme-shop/environments/live";
pub const DELETE_POD: &str = "kubectl --context acme-live delete pod x";

impl Server {
    /// `shop`, with a live and a test stand.
    pub fn guarded() -> Self {
        let server = Self::shop("");
        server.add_stands();
        server
    }

    pub fn add_stands(&self) {
        let entry = |kind: &str, fields: Value| json!({ "kind": kind, "fields": fields });
        self.add_stand("acme-shop", json!({
            "name": "live",
            "kind": "live",
            "base_url": "https://shop.acme.com",
            "access": [
                entry("kubectl", json!({ "context": "acme-live", "namespace": "shop" })),
                entry("ssh", json!({ "alias": "web-live", "host": "203.0.113.7", "user": "deploy" })),
                entry("ssh", json!({ "alias": "prod" })),
                entry("db", json!({ "type": "postgres", "host": "db.acme.com", "password_ref": "$DB_PASSWORD" })),
                entry("gitops", json!({ "repo": "git@github.com:acme/gitops.git" })),
                entry("other", json!({ "app": "acme-prod" })),
            ],
        }));
        self.add_stand("acme-shop", json!({
            "name": "test",
            "kind": "test",
            "base_url": "https://test.shop.acme.com",
            "access": [entry("kubectl", json!({ "context": "acme-test" })), entry("ssh", json!({ "alias": "web-test" }))],
        }));
    }

    pub fn add_stand(&self, project: &str, stand: Value) {
        self.api("POST", &format!("/projects/{project}/environments?confirm=true"), stand).expect(201);
    }

    /// Patches a layer as the owner, confirming whatever that widens.
    #[track_caller]
    pub fn set_policy(&self, scope: &str, patch: Value) {
        self.api("PATCH", &format!("/policy?scope={scope}&confirm=true"), patch).expect(200);
    }

    pub fn journal(&self) -> Vec<Value> {
        self.get("/activity?live=true")["items"].as_array().unwrap().clone()
    }
}

/// `deny`, `ask`, `warn` or `pass`, from a hook's answer.
pub fn decision(answer: &Value) -> &str {
    let output = &answer["hookSpecificOutput"];
    let warns = output["additionalContext"].as_str().is_some_and(|text| text.contains("relaybay guard"));
    output["permissionDecision"].as_str().unwrap_or(if warns { "warn" } else { "pass" })
}

impl Agent<'_> {
    pub fn uses(&self, tool: &str, input: Value) -> Value {
        self.hook("PreToolUse", json!({ "tool_name": tool, "tool_input": input }))
    }

    /// The guard's decision on a shell command.
    pub fn runs(&self, command: &str) -> String {
        decision(&self.uses("Bash", json!({ "command": command }))).into()
    }
}
