-- Times are RFC 3339 text in UTC. `author` and `actor` hold a shared::Actor as JSON.
-- server/sqlx.toml gives the Rust type of each column that is more than text or a number.

CREATE TABLE project (
    id          INTEGER PRIMARY KEY NOT NULL,
    slug        TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    repo_path   TEXT,
    description TEXT,
    -- The number in the newest task's key.
    last_number INTEGER NOT NULL DEFAULT 0,
    created_at  TEXT NOT NULL
) STRICT;

-- A project's override of the working rules. Owners write this table with their own SQLite client.
CREATE TABLE project_rules (
    project_id INTEGER PRIMARY KEY NOT NULL REFERENCES project,
    body       TEXT NOT NULL,
    updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE session (
    id         INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    -- What the board calls it. Two sessions may have the same name.
    name       TEXT NOT NULL COLLATE NOCASE,
    desktop_id TEXT UNIQUE,
    -- The id under which the client's hooks report it.
    hook_id    TEXT UNIQUE,
    created_at TEXT NOT NULL
) STRICT;

-- What a plain name passed as `session` stands for: a session of its own, or an alias of a desktop one.
CREATE TABLE session_handle (
    handle     TEXT PRIMARY KEY NOT NULL COLLATE NOCASE,
    session_id INTEGER NOT NULL REFERENCES session,
    is_alias   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE task (
    id              INTEGER PRIMARY KEY NOT NULL,
    key             TEXT NOT NULL UNIQUE,
    project_id      INTEGER NOT NULL REFERENCES project,
    title           TEXT NOT NULL,
    stage           TEXT NOT NULL,
    stage_rank      INTEGER NOT NULL AS (
        CASE stage WHEN 'plan' THEN 0 WHEN 'dev' THEN 1 WHEN 'review' THEN 2
                   WHEN 'test' THEN 3 WHEN 'live' THEN 4 WHEN 'done' THEN 5 END),
    stage_note      TEXT,
    size            TEXT,
    priority        INTEGER NOT NULL,
    waiting_on      TEXT,
    next_step       TEXT,
    next_step_stale INTEGER NOT NULL DEFAULT 0,
    branch          TEXT,
    doc_path        TEXT,
    tracker_name    TEXT,
    tracker_ref     TEXT,
    tracker_url     TEXT,
    tracker_logged  INTEGER NOT NULL,
    session_id      INTEGER REFERENCES session,
    version         INTEGER NOT NULL,
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL,
    closed_at       TEXT
) STRICT;
CREATE INDEX task_listed ON task (project_id, stage_rank, priority DESC);
CREATE INDEX task_of_session ON task (session_id) WHERE session_id IS NOT NULL;

-- Description and progress are kept apart, so that reading or writing a card touches little.
CREATE TABLE task_text (
    task_id INTEGER NOT NULL REFERENCES task,
    field   TEXT NOT NULL,
    author  TEXT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (task_id, field)
) STRICT;

CREATE VIEW card AS
SELECT task.*, project.slug AS project, session.name AS session_name, session.desktop_id
FROM task
JOIN project ON project.id = task.project_id
LEFT JOIN session ON session.id = task.session_id;

CREATE TABLE binding (
    id         INTEGER PRIMARY KEY NOT NULL,
    task_id    INTEGER NOT NULL REFERENCES task,
    session_id INTEGER NOT NULL REFERENCES session,
    bound_at   TEXT NOT NULL,
    unbound_at TEXT
) STRICT;
CREATE INDEX binding_of_task ON binding (task_id);

CREATE TABLE tracker_entry (
    id           INTEGER PRIMARY KEY NOT NULL,
    task_id      INTEGER NOT NULL REFERENCES task,
    tracker_name TEXT,
    tracker_ref  TEXT NOT NULL,
    tracker_url  TEXT,
    added_at     TEXT NOT NULL,
    logged_at    TEXT,
    unlogged_at  TEXT
) STRICT;
CREATE INDEX tracker_entry_of_task ON tracker_entry (task_id);

CREATE TABLE report (
    id         INTEGER PRIMARY KEY NOT NULL,
    task_id    INTEGER NOT NULL REFERENCES task,
    -- A shared::Headline as JSON.
    headline   TEXT NOT NULL,
    author     TEXT NOT NULL,
    created_at TEXT NOT NULL,
    body       TEXT NOT NULL
) STRICT;
CREATE INDEX report_of_task ON report (task_id);

CREATE TABLE decision (
    id            INTEGER PRIMARY KEY NOT NULL,
    project_id    INTEGER NOT NULL REFERENCES project,
    task_id       INTEGER REFERENCES task,
    text          TEXT NOT NULL,
    decided_by    TEXT,
    source        TEXT,
    superseded_by INTEGER REFERENCES decision,
    author        TEXT NOT NULL,
    created_at    TEXT NOT NULL
) STRICT;
CREATE INDEX decision_of_project ON decision (project_id);
CREATE INDEX decision_of_task ON decision (task_id) WHERE task_id IS NOT NULL;

-- Never pruned, so ids are dense and give the order of all changes.
CREATE TABLE event (
    id         INTEGER PRIMARY KEY NOT NULL,
    at         TEXT NOT NULL,
    project_id INTEGER REFERENCES project,
    task_id    INTEGER REFERENCES task,
    actor      TEXT NOT NULL,
    -- A shared::Change as JSON.
    change     TEXT NOT NULL,
    type       TEXT NOT NULL AS (change ->> 'type')
) STRICT;
CREATE INDEX event_of_project ON event (project_id) WHERE project_id IS NOT NULL;
CREATE INDEX event_of_task ON event (task_id) WHERE task_id IS NOT NULL;

CREATE VIEW log AS
SELECT event.id, at, event.project_id, task_id, actor, change, project.slug AS project, task.key AS task
FROM event
LEFT JOIN project ON project.id = event.project_id
LEFT JOIN task ON task.id = event.task_id;
