//! What must hold of a home's data, whatever was done to it and however its server ended.

use itertools::Itertools;

use super::{Sandbox, Value};

/// Each with a query for what breaks it.
const INVARIANTS: [(&str, &str); 15] = [
    ("the file is sound", "SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'"),
    ("no row names a missing one", "SELECT \"table\" FROM pragma_foreign_key_check"),
    ("event ids are dense", "SELECT concat(max(id)) FROM event HAVING max(id) != count(*)"),
    ("keys count up from 1", "SELECT slug FROM project WHERE last_number != (SELECT count(*) FROM task WHERE project_id = project.id)"),
    ("each row was logged once, and each event has its row",
     "SELECT column1 FROM (VALUES ('task.created', (SELECT count(*) FROM task)), ('report.added', (SELECT count(*) FROM report)),
         ('comment.added', (SELECT count(*) FROM comment)), ('decision.added', (SELECT count(*) FROM decision)),
         ('document.updated', (SELECT count(*) FROM document_version)), ('memory.added', (SELECT count(*) FROM note)),
         ('handoff.created', (SELECT count(*) FROM handoff)))
      WHERE column2 != (SELECT count(*) FROM event WHERE type = column1)"),
    ("a task is where its last move put it",
     "SELECT key FROM task WHERE stage != (SELECT change ->> 'to' FROM event WHERE task_id = task.id AND type = 'task.stage_changed' ORDER BY id DESC)"),
    ("a task is closed exactly when it is done", "SELECT key FROM task WHERE (stage = 'done') != (closed_at IS NOT NULL)"),
    ("a task's session is that of its one open binding",
     "SELECT key FROM task WHERE concat(session_id) != (SELECT concat(group_concat(session_id)) FROM binding WHERE task_id = task.id AND unbound_at IS NULL)"),
    ("a card knows its blockers",
     "SELECT key FROM task WHERE
         (SELECT group_concat(concat(value ->> 'key', value ->> 'done') ORDER BY value ->> 'key') FROM json_each(blocked_by)) IS NOT
         (SELECT group_concat(concat(it.key, it.stage = 'done') ORDER BY it.key) FROM dependency JOIN task AS it ON it.id = blocker_id WHERE task_id = task.id)"),
    ("no task waits for itself",
     "WITH RECURSIVE waits(task, blocker) AS (SELECT * FROM dependency UNION SELECT task, blocker_id FROM waits JOIN dependency ON task_id = blocker)
      SELECT concat(task) FROM waits WHERE task = blocker"),
    ("a plan with steps is on its card",
     "SELECT key FROM task LEFT JOIN plan ON task_id = id WHERE (task.plan IS NOT NULL) != (coalesce(json_array_length(body, '$.steps'), 0) > 0)"),
    ("only the owner accepts a review step",
     "SELECT concat(id) FROM event WHERE type = 'review.step_accepted' AND actor ->> 'role' != 'owner'"),
    ("a document's versions count up to its own",
     "SELECT name FROM document WHERE (version, version) != (SELECT count(*), max(version) FROM document_version WHERE document_id = id)"),
    ("all that can be found is indexed",
     "SELECT concat(kind, ' ', id) FROM searchable WHERE ((coalesce(project_id, 0) << 40) | (id << 4) | kind) NOT IN (SELECT rowid FROM search)"),
    ("and nothing else is", "SELECT concat(count(*)) FROM search HAVING count(*) != (SELECT count(*) FROM searchable)"),
];

impl Sandbox {
    /// While a server that has started is at rest.
    #[track_caller]
    pub fn check_invariants(&self) {
        for (invariant, breaches) in INVARIANTS {
            assert_eq!(self.rows(breaches), [""; 0], "{invariant}");
        }
        let parse = |text: &str| serde_json::from_str::<Value>(text).ok();
        for envelope in self.rows("SELECT envelope FROM handoff").iter().map(|text| parse(text).unwrap()) {
            let file = self.read(&format!("handoff/envelopes/{}.json", envelope["id"].as_str().unwrap()));
            assert_eq!(parse(&file), Some(envelope));
        }
        let file = std::fs::read_to_string(self.path("handoff/audit.jsonl")).unwrap_or_default();
        let stored = self.rows("SELECT line FROM handoff_audit");
        let counted =
            |lines: Vec<&str>| lines.into_iter().filter_map(parse).map(|line| line.to_string()).counts();
        assert!(
            counted(file.lines().collect()) == counted(stored.iter().map(String::as_str).collect()),
            "the audit file differs"
        );
    }
}
