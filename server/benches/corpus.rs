//! A server filled with generated work, in text of varied length and script.

use std::thread;

use itertools::Itertools;

use crate::support::{PNG, Server, Value, json};

const WORDS: [&str; 4] = [
    "retry payment webhook cart address index cache release migrate review flaky timeout schema `token` **urgent**",
    "оплата корзина адрес повтор ошибка проверка выпуск очередь",
    "支付 购物车 地址 重试 错误 检查 リリース 確認",
    "größe prüfung café naïve déploiement año 🚀",
];
const STAGES: [&str; 6] = ["plan", "dev", "review", "test", "live", "done"];

const SYLLABLES: [&str; 16] =
    ["ba", "ke", "di", "lo", "mu", "ran", "set", "tor", "vin", "pa", "zel", "ni", "gu", "fos", "cha", "we"];

/// Between half and one and a half times `about` words, mostly English. Every other one is common.
pub fn words(about: usize) -> String {
    let script = WORDS[fastrand::usize(..10).saturating_sub(6)].split(' ').collect_vec();
    let word =
        |_| if fastrand::bool() { script[fastrand::usize(..script.len())].into() } else { rare_word() };
    (0..fastrand::usize(about.div_ceil(2)..=about * 3 / 2)).map(word).join(" ")
}

/// One of 60,000, each about as frequent as Zipf's law says of its rank.
pub fn rare_word() -> String {
    let rank = (60.0 * 1_000_f64.powf(fastrand::f64())) as usize;
    (0..4).map(|place| SYLLABLES[rank >> (4 * place) & 15]).collect()
}

pub fn new_note() -> Value {
    json!({ "scope": "project", "project": "main", "kind": "reference", "title": words(6), "body": words(60) })
}

pub fn new_handoff() -> Value {
    json!({ "target_agent": "codex", "task": format!("{}\n{}", words(6), words(80)) })
}

pub fn document(sections: usize) -> String {
    (1..=sections).map(|number| format!("## Part {number}\n\n{}\n\n{}", words(60), words(60))).join("\n\n")
}

pub fn stage() -> &'static str {
    STAGES[fastrand::usize(..STAGES.len())]
}

pub fn session() -> String {
    format!("Agent {}", fastrand::u8(..12))
}

pub fn new_task(project: &str) -> Value {
    json!({ "project": project, "title": words(6), "description": words(60), "next_step": words(6), "stage": stage() })
}

pub struct Corpus {
    pub server: Server,
    pub tasks: usize,
    pub events: usize,
}

impl Corpus {
    /// Every task of the project `main` comes with a report, a handoff, four comments and three notes, every
    /// tenth with a decision and every hundredth with a document. Cases that add tasks put them in `extra`.
    pub fn fill(tasks: usize, events: usize) -> Self {
        let server = Server::start("");
        for slug in ["main", "extra", "acme-shop"] {
            server.call("project_upsert", json!({ "slug": slug }));
        }
        server.add_stands();
        (0..2).for_each(|_| _ = server.call("task_create", json!({ "project": "extra", "title": words(6) })));
        server.sandbox.git("repo", "init --quiet --initial-branch main");
        server.sandbox.git("repo", "commit --allow-empty --message first");
        server.sandbox.write("repo/notes.md", document(10));
        let add = |number: usize| {
            let mut task = new_task("main");
            task["session"] = session().into();
            let key = server.call("task_create", task).split("**").nth(1).unwrap().to_owned();
            server.call("report_add", json!({ "task": key, "body": format!("changed · M · {}\n\n{}", words(8), words(80)), "progress": words(40) }));
            server.call("create_quick_handoff", new_handoff());
            (0..4).for_each(|_| _ = server.call("comment_add", json!({ "task": key, "body": words(30) })));
            for _ in 0..3 {
                let note = json!({ "scope": "project", "project": "main", "fields": { "title": words(6), "body": words(60) } });
                server.api("POST", "/notes", note).expect(201);
            }
            if number.is_multiple_of(100) {
                let new = json!({ "project": "main", "doc": key, "body": document(20), "reason": "Draft", "base_version": 0 });
                server.call("doc_update", new);
            }
            if number.is_multiple_of(10) {
                server.call("decision_add", json!({ "project": "main", "task": key, "text": words(20) }));
            }
        };
        thread::scope(|threads| (0..8).for_each(|_| _ = threads.spawn(|| (0..tasks / 8).for_each(add))));

        // The rest of the log repeats the real events, which is far quicker than making them.
        server.sandbox.sql(&format!(
            "WITH RECURSIVE round(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM round WHERE n < 100)
             INSERT INTO event (at, project_id, task_id, actor, change)
             SELECT at, project_id, task_id, actor, change FROM round CROSS JOIN event
             LIMIT max(0, {events} - (SELECT count(*) FROM event));
             PRAGMA wal_checkpoint(TRUNCATE)"
        ));
        Self { server, tasks, events }
    }

    /// The key of a new one, in `extra`.
    pub fn fresh_task(&self) -> Value {
        self.server.api("POST", "/projects/extra/tasks", json!({ "title": words(6) })).json()["key"].take()
    }

    /// The id of a new one.
    pub fn handoff(&self) -> Value {
        serde_json::from_str::<Value>(&self.server.call("create_quick_handoff", new_handoff())).unwrap()["handoff_id"].take()
    }

    /// The same.
    pub fn attachment(&self) -> Value {
        self.server.upload(&format!("/tasks/{}/attachments", self.any_task()), PNG)["id"].take()
    }

    pub fn reject_proposals(&self) {
        for proposal in self.server.get("/proposals").as_array().unwrap() {
            self.server.api("POST", &format!("/proposals/{}/reject", proposal["id"]), Value::Null);
        }
    }

    pub fn any_task(&self) -> String {
        format!("main-{}", fastrand::usize(1..=self.tasks))
    }
}
