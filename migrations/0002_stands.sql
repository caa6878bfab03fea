-- The last good text of policy.json, which stays in force while that file is broken.
CREATE TABLE global_policy (
    id   INTEGER PRIMARY KEY NOT NULL CHECK (id = 1),
    body TEXT NOT NULL
) STRICT;

CREATE TABLE stand (
    id         INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    project_id INTEGER NOT NULL REFERENCES project,
    -- A shared::Stand as JSON. It is always read and written whole.
    body       TEXT NOT NULL,
    -- A shared::Mark as JSON.
    changed    TEXT NOT NULL,
    policy     TEXT
) STRICT;

CREATE TABLE proposal (
    id         INTEGER PRIMARY KEY NOT NULL,
    project_id INTEGER REFERENCES project,
    -- A shared::Proposed as JSON.
    proposed   TEXT NOT NULL,
    reason     TEXT NOT NULL,
    -- A shared::Mark as JSON.
    made       TEXT NOT NULL,
    status     TEXT NOT NULL
) STRICT;
CREATE INDEX proposal_pending ON proposal (id) WHERE status = 'pending';

-- The runs of `relaybay hook` that are in the journal. One that gave up on a slow server spools
-- what that server may yet write.
CREATE TABLE journalled (
    attempt TEXT PRIMARY KEY NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX event_on_live ON event (id, project_id, task_id) WHERE type = 'live.action';
