CREATE TABLE document (
    id         INTEGER PRIMARY KEY NOT NULL,
    project_id INTEGER NOT NULL REFERENCES project,
    name       TEXT NOT NULL,
    title      TEXT NOT NULL,
    kind       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    -- A shared::Mark as JSON, here and below.
    changed    TEXT NOT NULL,
    UNIQUE (project_id, name)
) STRICT;

CREATE TABLE document_version (
    document_id INTEGER NOT NULL REFERENCES document,
    version     INTEGER NOT NULL,
    -- A shared::DocumentVersion as JSON.
    about       TEXT NOT NULL,
    body        TEXT NOT NULL,
    PRIMARY KEY (document_id, version)
) STRICT;

CREATE TABLE note (
    id            INTEGER PRIMARY KEY NOT NULL,
    scope         TEXT NOT NULL,
    project_id    INTEGER REFERENCES project,
    role          TEXT,
    kind          TEXT NOT NULL,
    title         TEXT NOT NULL,
    -- A JSON list.
    tags          TEXT NOT NULL,
    source        TEXT,
    -- A date.
    review_at     TEXT,
    version       INTEGER NOT NULL,
    made          TEXT NOT NULL,
    changed       TEXT NOT NULL,
    superseded_by INTEGER REFERENCES note,
    superseded_at TEXT,
    last_read_at  TEXT,
    read_count    INTEGER NOT NULL DEFAULT 0,
    body          TEXT NOT NULL
) STRICT;
CREATE INDEX note_of_project ON note (project_id, superseded_by IS NOT NULL);
-- A search asks this of every note that matches, and the table's rows are long.
CREATE INDEX note_current ON note (id, scope, superseded_by) WHERE superseded_by IS NULL;

CREATE TABLE block (
    id          INTEGER PRIMARY KEY NOT NULL,
    project_id  INTEGER REFERENCES project,
    label       TEXT NOT NULL,
    description TEXT,
    char_limit  INTEGER NOT NULL,
    owner_only  INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    changed     TEXT NOT NULL,
    body        TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX block_by_label ON block (coalesce(project_id, 0), label);

-- All that can be found. `kind` is a place in shared::ItemKind, and `name` is what its tool takes.
CREATE VIEW searchable AS
SELECT 0 AS kind, id, project_id, NULL AS task_id, CAST(id AS TEXT) AS name, title,
       concat_ws(char(10), body, (SELECT group_concat(value, ', ') FROM json_each(tags))) AS body
FROM note
UNION ALL
SELECT 1, id, project_id, task_id, CAST(id AS TEXT), '', text FROM decision
UNION ALL
SELECT 2, id, project_id, NULL, name, title, body || char(10) || name
FROM document JOIN document_version ON document_id = id AND document_version.version = document.version
UNION ALL
SELECT 3, report.id, project_id, task_id, CAST(report.id AS TEXT), headline ->> 'summary', body
FROM report JOIN task ON task.id = task_id
UNION ALL
SELECT 4, comment.id, project_id, task_id, CAST(comment.id AS TEXT), '', body
FROM comment JOIN task ON task.id = task_id
UNION ALL
SELECT 5, id, project_id, id, key, title,
       concat_ws(char(10), (SELECT body FROM task_text WHERE task_id = task.id AND field = 'description'),
                 (SELECT body FROM task_text WHERE task_id = task.id AND field = 'progress'), tracker_ref, branch)
FROM task
UNION ALL
SELECT 6, number, project_id, task_id, id, summary ->> 'task_title',
       concat_ws(char(10), envelope ->> 'task_description', envelope ->> '$.result.summary')
FROM handoff;

-- The terms of each of those, as domain/search/terms.rs makes them: this tokenizer only splits at their spaces.
-- A row's id is `(project_id << 40) | (id << 4) | kind`, so that a match is filtered without a second table.
CREATE VIRTUAL TABLE search USING fts5 (title, body, content = '', contentless_delete = 1, tokenize = 'ascii');
