CREATE TABLE dependency (
    task_id    INTEGER NOT NULL REFERENCES task,
    blocker_id INTEGER NOT NULL REFERENCES task,
    PRIMARY KEY (task_id, blocker_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX dependency_on_blocker ON dependency (blocker_id);
