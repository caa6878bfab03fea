//! A server filled with generated work, in text of varied length and script.

use std::thread;

use itertools::Itertools;

use crate::support::{Server, Value, json};

const WORDS: [&str; 4] = [
    "retry payment webhook cart address index cache release migrate review flaky timeout schema `token` **urgent**",
    "оплата корзина адрес повтор ошибка проверка выпуск очередь",
    "支付 购物车 地址 重试 错误 检查 リリース 確認",
    "größe prüfung café naïve déploiement año 🚀",
];
const STAGES: [&str; 6] = ["plan", "dev", "review", "test", "live", "done"];

/// Between half and one and a half times `about` words, mostly English.
pub fn words(about: usize) -> String {
    let script = WORDS[fastrand::usize(..10).saturating_sub(6)].split(' ').collect_vec();
    (0..fastrand::usize(about.div_ceil(2)..=about * 3 / 2))
        .map(|_| script[fastrand::usize(..script.len())])
        .join(" ")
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
    tasks: usize,
    pub events: usize,
}

impl Corpus {
    /// Every task of the project `main` has a report, and every tenth a decision. Cases that add
    /// tasks put them in `extra`.
    pub fn fill(tasks: usize, events: usize) -> Self {
        let server = Server::start("");
        for slug in ["main", "extra"] {
            server.call("project_upsert", json!({ "slug": slug }));
        }
        let add = |number: usize| {
            let mut task = new_task("main");
            task["session"] = session().into();
            let key = server.call("task_create", task).split("**").nth(1).unwrap().to_owned();
            server.call("report_add", json!({ "task": key, "body": format!("changed · M · {}\n\n{}", words(8), words(80)), "progress": words(40) }));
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
             LIMIT {events} - (SELECT count(*) FROM event);
             PRAGMA wal_checkpoint(TRUNCATE)"
        ));
        Self { server, tasks, events }
    }

    pub fn any_task(&self) -> String {
        format!("main-{}", fastrand::usize(1..=self.tasks))
    }
}
