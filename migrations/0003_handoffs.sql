CREATE TABLE handoff (
    number         INTEGER PRIMARY KEY NOT NULL,
    id             TEXT NOT NULL UNIQUE,
    created_at     TEXT NOT NULL,
    status         TEXT NOT NULL,
    source         TEXT NOT NULL,
    target         TEXT NOT NULL,
    project_id     INTEGER REFERENCES project,
    task_id        INTEGER REFERENCES task,
    -- The root of its repository, or else its folder. With neither this nor a project, it is for anyone.
    place          TEXT,
    -- RelayOS left it. It is offered to no one, and its file is never written.
    is_history     INTEGER NOT NULL,
    needs_owner    INTEGER NOT NULL,
    source_session INTEGER REFERENCES session,
    -- The source session has yet to hear the result.
    untold         INTEGER NOT NULL,
    claimer        INTEGER REFERENCES session,
    -- The claimer has ended with no result.
    abandoned      INTEGER NOT NULL DEFAULT 0,
    -- A spawned run's id in its client's hooks, and its process.
    run_session    TEXT,
    process        TEXT,
    -- A shared::HandoffSummary and Envelope as JSON.
    summary        TEXT NOT NULL,
    envelope       TEXT NOT NULL
) STRICT;
CREATE INDEX handoff_by_age ON handoff (created_at);
-- With all that says to whom one is offered, so that passing over the others reads no row.
CREATE INDEX handoff_by_status ON handoff (status, created_at, number, is_history, target, project_id, place);
CREATE INDEX handoff_with_usage ON handoff (project_id, created_at) WHERE summary ->> 'usage' IS NOT NULL;
CREATE INDEX handoff_of_task ON handoff (task_id) WHERE task_id IS NOT NULL;
CREATE INDEX handoff_for_owner ON handoff (created_at) WHERE needs_owner;
CREATE INDEX handoff_of_source ON handoff (source_session, untold) WHERE source_session IS NOT NULL;
CREATE INDEX handoff_of_claimer ON handoff (claimer) WHERE claimer IS NOT NULL;
CREATE INDEX handoff_of_run ON handoff (run_session) WHERE run_session IS NOT NULL;

-- The state of the checkout when work on a handoff began, as JSON. It goes when the work ends.
CREATE TABLE handoff_baseline (
    number INTEGER PRIMARY KEY NOT NULL REFERENCES handoff,
    body   TEXT NOT NULL
) STRICT;

CREATE TABLE handoff_audit (
    id         INTEGER PRIMARY KEY NOT NULL,
    number     INTEGER NOT NULL REFERENCES handoff,
    -- It was read from audit.jsonl, and so is not written there.
    is_history INTEGER NOT NULL,
    -- A shared::AuditLine as JSON.
    line       TEXT NOT NULL
) STRICT;
CREATE INDEX audit_of_handoff ON handoff_audit (number);

-- The files are written unflushed. Up to this line of the audit, they were found whole at a start.
CREATE TABLE handoff_mirror (
    id            INTEGER PRIMARY KEY NOT NULL CHECK (id = 1),
    whole_through INTEGER NOT NULL
) STRICT;

-- What linking and the hooks need to know of a session.
CREATE VIEW tracked AS
SELECT id, name, label, owner_named, desktop_id, hook_id, link, status, cwd, branch, process,
       desktop_id IS NULL AND NOT EXISTS (SELECT 1 FROM session_handle WHERE session_id = id) AS anonymous,
       EXISTS (SELECT 1 FROM mail WHERE recipient = session.id AND delivered_to IS NOT recipient)
           OR EXISTS (SELECT 1 FROM handoff WHERE source_session = session.id AND untold = 1) AS has_mail
FROM session LEFT JOIN terminal ON terminal.session_id = id;
