-- Times are RFC 3339 text in UTC. `author` and `actor` hold a shared::Actor as JSON.
-- server/sqlx.toml gives the Rust type of each column that is more than text or a number.

CREATE TABLE project (
    id          INTEGER PRIMARY KEY NOT NULL,
    slug        TEXT NOT NULL UNIQUE,
    name        TEXT NOT NULL,
    repo_path   TEXT,
    -- `repo_path` with `~` and symlinks resolved, for finding a session's project.
    real_path   TEXT,
    description TEXT,
    -- The number in the newest task's key.
    last_number INTEGER NOT NULL DEFAULT 0,
    -- Its layer of the policy, as JSON.
    policy      TEXT,
    archived    INTEGER NOT NULL DEFAULT 0,
    created_at  TEXT NOT NULL
) STRICT;

-- A project's override of the working rules. Owners write this table with their own SQLite client.
CREATE TABLE project_rules (
    project_id INTEGER PRIMARY KEY NOT NULL REFERENCES project,
    body       TEXT NOT NULL,
    updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE session (
    id          INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    -- What the board calls it.
    name        TEXT NOT NULL COLLATE NOCASE,
    -- The name that its agent last asked for, which `name` follows unless the owner chose that.
    label       TEXT COLLATE NOCASE,
    owner_named INTEGER NOT NULL DEFAULT 0,
    desktop_id  TEXT UNIQUE,
    created_at  TEXT NOT NULL
) STRICT;
CREATE INDEX session_by_name ON session (name);

-- What is known of the running client behind a session. The row moves when a guess is corrected.
CREATE TABLE terminal (
    session_id   INTEGER PRIMARY KEY NOT NULL REFERENCES session,
    -- The id under which the client reports it now.
    hook_id      TEXT NOT NULL,
    link         TEXT NOT NULL,
    client       TEXT,
    -- Null until a hook has reported. `activity` is as of that change; later ones are not stored.
    status       TEXT,
    status_since TEXT,
    activity     TEXT,
    -- Where it started, with symlinks resolved, and the same place in the repository's main worktree.
    cwd          TEXT,
    main_cwd     TEXT,
    repo         TEXT,
    branch       TEXT,
    tmux_pane    TEXT,
    -- The client's process: its id and its start time.
    process      TEXT,
    is_remote    INTEGER NOT NULL DEFAULT 0,
    -- `codex queue` may be run to wake it.
    queueable    INTEGER NOT NULL DEFAULT 0,
    -- A list of shared::TodoItem as JSON.
    todo         TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX terminal_by_process ON terminal (process) WHERE process IS NOT NULL;

-- Every id under which a session has been reported: /clear gives it a new one.
CREATE TABLE hook_link (
    hook_id    TEXT PRIMARY KEY NOT NULL,
    session_id INTEGER NOT NULL REFERENCES session
) STRICT, WITHOUT ROWID;
CREATE INDEX hook_link_of_session ON hook_link (session_id);

-- What a plain name passed as `session` stands for: a session of its own, or an alias of a desktop one.
CREATE TABLE session_handle (
    handle     TEXT PRIMARY KEY NOT NULL COLLATE NOCASE,
    session_id INTEGER NOT NULL REFERENCES session,
    is_alias   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX handle_of_session ON session_handle (session_id);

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
    -- The digits of a fraction, which orders the tasks of one priority.
    position        TEXT NOT NULL,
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
    -- As JSON, so that a card is one row: a list of shared::Blocker, the newest HandoffSummary,
    -- a PlanSummary, a ReviewSummary and an Attention.
    blocked_by      TEXT,
    handoff         TEXT,
    plan            TEXT,
    review          TEXT,
    attention       TEXT NOT NULL,
    version         INTEGER NOT NULL,
    created_at      TEXT NOT NULL,
    updated_at      TEXT NOT NULL,
    -- When it entered its stage.
    moved_at        TEXT NOT NULL,
    closed_at       TEXT,
    -- When the owner took it off the board, and when they last brought it back.
    archived_at     TEXT,
    restored_at     TEXT
) STRICT;
CREATE INDEX task_listed ON task (project_id, stage_rank, priority DESC, position, archived_at);
CREATE INDEX task_put_away ON task (project_id, archived_at, closed_at) WHERE coalesce(archived_at, closed_at) IS NOT NULL;
CREATE INDEX task_of_session ON task (session_id) WHERE session_id IS NOT NULL;

-- A stretch of time that has ended, for Insights: a task's stay in a stage, or a wait for the owner.
CREATE TABLE spell (
    project_id INTEGER NOT NULL REFERENCES project,
    -- A stage, or a shared::Wait.
    kind       TEXT NOT NULL,
    began      TEXT NOT NULL,
    ended      TEXT NOT NULL
) STRICT;
CREATE INDEX spell_by_end ON spell (project_id, ended);

-- Description and progress are kept apart, so that reading or writing a card touches little.
CREATE TABLE task_text (
    task_id INTEGER NOT NULL REFERENCES task,
    field   TEXT NOT NULL,
    author  TEXT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (task_id, field)
) STRICT;

-- A thread belongs to a task, or else to a session that the owner writes to directly.
CREATE TABLE comment (
    id             INTEGER PRIMARY KEY NOT NULL,
    task_id        INTEGER REFERENCES task,
    session_id     INTEGER REFERENCES session,
    from_owner     INTEGER NOT NULL,
    author         TEXT NOT NULL,
    in_reply_to    INTEGER REFERENCES comment,
    -- The review step that it is about.
    step           INTEGER,
    created_at     TEXT NOT NULL,
    -- More are likely to follow, so until then it wakes no idle session.
    quiet_until    TEXT,
    -- The session that was last handed it. `delivered` and `read` hold a shared::Mark as JSON.
    delivered_to   INTEGER,
    delivered      TEXT,
    read           TEXT,
    -- How often it has kept a turn from ending.
    stop_blocks    INTEGER NOT NULL DEFAULT 0,
    body           TEXT NOT NULL,
    CHECK ((task_id IS NULL) != (session_id IS NULL))
) STRICT;
CREATE INDEX comment_of_thread ON comment (task_id, session_id);
CREATE INDEX comment_unread ON comment (from_owner, task_id, session_id) WHERE read IS NULL;

-- The owner's unread comments. A task's are for whichever session is bound now, so a rebind hands them over.
-- Both halves have the same column types, or SQLite would not look a recipient up in each.
CREATE VIEW mail AS
SELECT comment.id, task.session_id AS recipient, delivered_to, stop_blocks, quiet_until, project_id, task_id, key AS task, body
FROM task CROSS JOIN comment ON task_id = task.id
WHERE from_owner = 1 AND read IS NULL
UNION ALL
SELECT id, session_id, delivered_to, stop_blocks, quiet_until, CAST(NULL AS INTEGER), task_id, CAST(NULL AS TEXT), body
FROM comment
WHERE from_owner = 1 AND task_id IS NULL AND read IS NULL;

CREATE VIEW card AS
SELECT task.*, project.slug AS project, session.name AS session_name, session.desktop_id,
       (SELECT count(*) FROM comment WHERE from_owner = 0 AND task_id = task.id AND read IS NULL) AS unread_replies
FROM task
JOIN project ON project.id = task.project_id
LEFT JOIN session ON session.id = task.session_id;

CREATE TABLE binding (
    id         INTEGER PRIMARY KEY NOT NULL,
    task_id    INTEGER NOT NULL REFERENCES task,
    session_id INTEGER NOT NULL REFERENCES session,
    bound_at   TEXT NOT NULL,
    unbound_at TEXT,
    -- Why it was closed, unless another session took its place.
    reason     TEXT
) STRICT;
CREATE INDEX binding_of_task ON binding (task_id);
CREATE INDEX binding_of_session ON binding (session_id);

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

-- A shared::Plan as JSON. It is always read and written whole.
CREATE TABLE plan (
    task_id INTEGER PRIMARY KEY NOT NULL REFERENCES task,
    body    TEXT NOT NULL
) STRICT;

-- A shared::PlanVersion as JSON.
CREATE TABLE plan_version (
    id         INTEGER PRIMARY KEY NOT NULL,
    task_id    INTEGER NOT NULL REFERENCES task,
    -- Its author, which may not accept the plan. It follows that session into another.
    session_id INTEGER REFERENCES session,
    body       TEXT NOT NULL
) STRICT;
CREATE INDEX plan_version_of_task ON plan_version (task_id);
CREATE INDEX plan_version_of_session ON plan_version (session_id);

-- A list of shared::ReviewStep as JSON, and the last revision that any of them was given.
CREATE TABLE review (
    task_id  INTEGER PRIMARY KEY NOT NULL REFERENCES task,
    revision INTEGER NOT NULL,
    steps    TEXT NOT NULL
) STRICT;

-- The bytes are in the home, in attachments/<sha256>.
CREATE TABLE attachment (
    id         INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    task_id    INTEGER NOT NULL REFERENCES task,
    step       INTEGER,
    sha256     TEXT NOT NULL,
    media_type TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    filename   TEXT,
    caption    TEXT,
    author     TEXT NOT NULL,
    created_at TEXT NOT NULL,
    UNIQUE (task_id, sha256)
) STRICT;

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
