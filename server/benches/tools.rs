//! The MCP tools for tasks and handoffs.

use crate::{
    corpus::{Corpus, new_handoff, new_task, session, stage, words},
    measure::{Bench, READ, WRITE},
    support::{Bridge, PNG, Value, json},
};

/// A name that starts with the tool's, its floor, and what makes its arguments.
pub type Case<'a> = (&'a str, &'static str, &'a dyn Fn() -> Value);

/// Over HTTP, and again over stdio.
pub fn time(bench: &mut Bench, Corpus { server, .. }: &Corpus, cases: &[Case]) {
    let mut bridge = Bridge::start(&mut server.sandbox.command(&["mcp"]));
    for &(name, floor, arguments) in cases {
        let tool = name.split([' ', ',']).next().unwrap();
        bench.time(&format!("MCP {name}"), Some(floor), arguments, |arguments| server.call(tool, arguments));
        bench.time(&format!("stdio {name}"), None, arguments, |arguments| bridge.call(tool, arguments));
    }
}

pub fn tasks(bench: &mut Bench, corpus: &Corpus) {
    let (server, task) = (&corpus.server, || corpus.any_task());
    let some_steps = || [(); 4].map(|()| json!({ "title": words(5), "details": words(30) }));
    let with_steps = |tool| {
        let task = task();
        server.call(tool, json!({ "task": task, "steps": some_steps() }));
        task
    };
    let screenshot = || {
        server.sandbox.write(
            "shot.png",
            PNG.iter()
                .copied()
                .chain(std::iter::repeat_with(|| fastrand::u8(..)).take(200_000))
                .collect::<Vec<_>>(),
        );
        server.sandbox.path("shot.png")
    };
    let bound_task = || {
        let task = task();
        server.call("task_bind_session", json!({ "task": task, "session": session() }));
        task
    };
    let cases: [Case; _] = [
        ("project_list", READ, &|| json!({})),
        ("project_snapshot", READ, &|| json!({ "project": "main" })),
        ("task_list of 50", READ, &|| json!({ "project": "main", "limit": 50 })),
        ("task_list by session", READ, &|| json!({ "session": session(), "limit": 50 })),
        ("task_get", READ, &|| json!({ "task": task() })),
        ("decision_list", READ, &|| json!({ "project": "main" })),
        (
            "events_since",
            READ,
            &|| json!({ "project": "main", "since_id": fastrand::usize(..corpus.events - 100) }),
        ),
        ("rules_get", READ, &|| json!({ "project": "main" })),
        ("environments_get", READ, &|| json!({ "project": "acme-shop" })),
        ("policy_get", READ, &|| json!({ "project": "acme-shop", "environment": "live" })),
        ("project_upsert", WRITE, &|| json!({ "slug": "extra", "description": words(10) })),
        ("task_create", WRITE, &|| new_task("extra")),
        ("task_update", WRITE, &|| json!({ "task": task(), "next_step": words(8), "session": session() })),
        ("task_patch", WRITE, &|| json!({ "task": task(), "fields": { "progress": words(40) } })),
        ("task_set_stage", WRITE, &|| json!({ "task": task(), "stage": stage(), "next_step": words(6) })),
        ("task_bind_session", WRITE, &|| json!({ "task": task(), "session": session() })),
        ("task_unbind_session", WRITE, &|| json!({ "task": bound_task() })),
        ("report_add", WRITE, &|| json!({ "task": task(), "body": words(100), "progress": words(40) })),
        ("report_add of 100 kB", WRITE, &|| json!({ "task": "extra-1", "body": words(13_000) })),
        ("plan_set", WRITE, &|| json!({ "task": task(), "steps": some_steps() })),
        ("plan_get", READ, &|| json!({ "task": with_steps("plan_set") })),
        (
            "plan_step_update",
            WRITE,
            &|| json!({ "task": with_steps("plan_set"), "step": 1, "status": "in_progress" }),
        ),
        ("review_steps_set", WRITE, &|| json!({ "task": task(), "steps": some_steps() })),
        ("review_get", READ, &|| json!({ "task": with_steps("review_steps_set") })),
        ("attach_file of 200 kB", WRITE, &|| json!({ "task": task(), "path": screenshot() })),
        ("plan_accept", WRITE, &|| json!({ "task": with_steps("plan_set"), "session": "Lead" })),
        (
            "review_step_update",
            WRITE,
            &|| json!({ "task": with_steps("review_steps_set"), "step": 1, "title": words(5) }),
        ),
        (
            "attachment_caption",
            WRITE,
            &|| json!({ "attachment_id": corpus.attachment(), "caption": words(8) }),
        ),
        (
            "question_ask",
            WRITE,
            &|| json!({ "task": corpus.fresh_task(), "question": words(12), "options": ["Yes", "No"] }),
        ),
        ("comment_ack", WRITE, &|| {
            let task = task();
            server.api("POST", &format!("/tasks/{task}/comments"), json!({ "body": words(20) }));
            json!({ "task": task })
        }),
        ("environment_propose", WRITE, &|| {
            corpus.reject_proposals();
            json!({ "project": "acme-shop", "change": { "environment": "test", "notes": words(10) }, "reason": words(8) })
        }),
        ("policy_propose", WRITE, &|| {
            corpus.reject_proposals();
            json!({ "scope": "acme-shop", "patch": { "description": words(8) }, "reason": words(8) })
        }),
        ("comment_add", WRITE, &|| json!({ "task": task(), "body": words(30) })),
        ("comments_list", READ, &|| json!({ "task": task() })),
        ("task_claim", WRITE, &|| {
            server.call("task_create", json!({ "project": "extra", "title": words(6) }));
            json!({ "project": "extra", "session": session() })
        }),
        ("decision_add", WRITE, &|| json!({ "project": "main", "text": words(20) })),
    ];
    time(bench, corpus, &cases);
    bench.time_together(
        "MCP task_create, 8 clients",
        8,
        || new_task("extra"),
        |task| server.call("task_create", task),
    );
}

pub fn handoffs(bench: &mut Bench, corpus: &Corpus) {
    let server = &corpus.server;
    let whole = || {
        json!({
            "source_agent": "claude", "target_agent": "codex", "model": "gpt-5.5", "effort": "high", "execution_mode": "patch",
            "task_title": words(6), "task_description": words(80), "allowed_files": ["src/**"], "expected_output": "A diff",
        })
    };
    let fresh = || json!({ "handoff_id": corpus.handoff() });
    let claimed = || {
        let id = corpus.handoff();
        server.call("claim_handoff", json!({ "handoff_id": id }));
        json!({ "handoff_id": id, "status": "completed", "summary": words(40) })
    };
    let cases: [Case; _] = [
        ("create_handoff", WRITE, &whole),
        ("create_quick_handoff", WRITE, &new_handoff),
        ("create_handoff_from_template", WRITE, &|| json!({ "template": "codex-review", "task": words(80) })),
        ("validate_handoff", READ, &|| json!({ "payload": whole() })),
        ("claim_handoff", WRITE, &fresh),
        ("complete_handoff", WRITE, &claimed),
        ("write_audit_log", WRITE, &|| json!({ "handoff_id": corpus.handoff(), "event_label": "tested" })),
        ("read_handoff", READ, &fresh),
        ("read_latest_handoff", READ, &|| json!({})),
        ("list_open_handoffs", READ, &|| json!({})),
        ("list_handoffs", READ, &|| json!({})),
        ("render_claude_prompt", READ, &fresh),
        ("render_codex_prompt", READ, &fresh),
        ("list_templates", READ, &|| json!({})),
        ("inspect_config", READ, &|| json!({})),
        ("doctor", READ, &|| json!({})),
    ];
    time(bench, corpus, &cases);
}
