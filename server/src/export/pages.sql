-- Each part of each page. Slugs, keys, ids and documents' names hold nothing that a path could mistake.
WITH page AS (SELECT task.*, concat('projects/', slug, '/tasks/', key, '.md') AS file FROM task JOIN project ON project.id = project_id),
place AS (SELECT id, concat('projects/', slug, '/') AS folder FROM project UNION ALL SELECT NULL, ''),
part (file, section, number, level, heading, facts, body) AS (
    SELECT concat(folder, 'README.md'), 0, 0, 1, name, 'Repository: ' || repo_path, description
    FROM project JOIN place USING (id)
    UNION ALL
    SELECT concat(folder, 'README.md'), 1, stand.id, 2, 'Stand: ' || (body ->> 'name'),
           concat_ws(char(10), 'Kind: ' || (body ->> 'kind'), 'URL: ' || (body ->> 'base_url')), body ->> 'notes'
    FROM stand JOIN place ON place.id = project_id
    UNION ALL
    SELECT file, 0, 0, 1, key || ': ' || title,
           concat_ws(char(10), 'Stage: ' || stage, 'Stage note: ' || stage_note, 'Size: ' || size, 'Priority: ' || nullif(priority, 0),
                     'Blocked by: ' || (SELECT group_concat(value ->> 'key', ', ') FROM json_each(blocked_by)),
                     'Waiting on: ' || waiting_on, 'Next step: ' || next_step, 'Branch: ' || branch, 'Document: ' || doc_path,
                     'Tracker: ' || nullif(concat_ws(' ', tracker_name, tracker_ref, tracker_url), ''),
                     'Created: ' || created_at, 'Closed: ' || closed_at, 'Archived: ' || archived_at), NULL
    FROM page
    UNION ALL
    SELECT file, 1, field = 'progress', 2, iif(field = 'progress', 'Progress', 'Description'), NULL, body
    FROM task_text JOIN page ON page.id = task_id
    UNION ALL
    SELECT file, 2, step.key, 2, concat('Plan, step ', step.key + 1, ': ', value ->> 'title'),
           concat_ws(char(10), 'Status: ' || (value ->> 'status'), 'Outcome: ' || (value ->> 'outcome')), value ->> '$.details.text'
    FROM plan JOIN page ON page.id = task_id, json_each(plan.body, '$.steps') AS step
    UNION ALL
    SELECT file, 3, step.key, 2, concat('Review, step ', step.key + 1, ': ', value ->> 'title'),
           'Status: ' || (value ->> 'status'), value ->> '$.details.text'
    FROM review JOIN page ON page.id = task_id, json_each(steps) AS step
    UNION ALL
    SELECT file, 4, attachment.id, 2, concat_ws(': ', 'Screenshot', coalesce(caption, filename)), 'Review step: ' || step,
           concat('![](../../../attachments/', replace(media_type, 'image/', sha256 || '.'), ')')
    FROM attachment JOIN page ON page.id = task_id
    UNION ALL
    SELECT file, 5, report.id, 2, concat('Report by ', coalesce(author ->> 'name', author ->> 'role'), ', ', report.created_at), NULL, body
    FROM report JOIN page ON page.id = task_id
    UNION ALL
    SELECT coalesce(file, concat('sessions/', comment.session_id, '.md')), 6, comment.id, 2,
           concat('Comment by ', iif(from_owner, 'the owner', concat_ws(' ', 'agent', author ->> 'name')), ', ', comment.created_at), NULL, body
    FROM comment LEFT JOIN page ON page.id = task_id
    UNION ALL
    SELECT concat(folder, 'decisions.md'), 0, decision.id, 2, concat('Decision ', decision.id, ', ', decision.created_at),
           concat_ws(char(10), 'Task: ' || key, 'By: ' || decided_by, 'Source: ' || source, 'Superseded by: ' || superseded_by), text
    FROM decision JOIN place ON place.id = decision.project_id LEFT JOIN task ON task.id = task_id
    UNION ALL
    SELECT concat(folder, 'notes.md'), 0, note.id, 2, concat('Note ', note.id, ': ', title),
           concat_ws(char(10), 'Kind: ' || kind, 'Role: ' || role, 'Tags: ' || (SELECT group_concat(value, ', ') FROM json_each(tags)),
                     'Source: ' || source, 'Superseded by: ' || superseded_by), body
    FROM note JOIN place ON place.id IS project_id
    UNION ALL
    SELECT concat(folder, 'blocks.md'), 0, block.id, 2, label, description, body FROM block JOIN place ON place.id IS project_id
    UNION ALL
    SELECT concat(folder, 'docs/', name, '.md'), 0, 0, 0, '', NULL, body
    FROM document JOIN place ON place.id = project_id
    JOIN document_version ON document_id = document.id AND document_version.version = document.version
    UNION ALL
    SELECT concat('handoffs/', id, '.md'), 0, 0, 1, envelope ->> 'task_title',
           concat_ws(char(10), concat('From ', source, ' to ', target), 'Status: ' || status, 'Created: ' || created_at),
           concat_ws(char(10, 10) || '## Result' || char(10, 10), envelope ->> 'task_description', envelope ->> '$.result.summary')
    FROM handoff
)
SELECT file, level, concat(heading) AS heading, concat(facts) AS facts, concat(body) AS body FROM part ORDER BY file, section, number
