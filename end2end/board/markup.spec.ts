import { expect, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

const [task, project] = ['acme-shop-1', 'acme-shop'];
const text = `<img id=pwned src=x onerror=alert(1)> "$15,000" | '); DROP TABLE task; --`;

test('markup in every field stays text on every page', async ({ page, owner, agent, server }) => {
  test.slow();
  const steps = [{ title: text, details: text }];
  const fields = (...names: string[]): object => Object.fromEntries(names.map((name) => [name, text]));
  const calls = {
    project_upsert: { slug: project, ...fields('name', 'description') },
    task_set_stage: { task, stage: 'dev', ...fields('note', 'session') },
    task_update: { task, ...fields('title', 'description', 'progress', 'next_step', 'waiting_on', 'branch', 'doc_path', 'tracker_name', 'tracker_ref') },
    plan_set: { task, steps },
    review_steps_set: { task, steps },
    report_add: { task, body: text },
    comment_add: { task, body: text },
    question_ask: { task, question: text, options: [text, 'No'] },
    decision_add: { project, task, ...fields('text', 'decided_by', 'source') },
    doc_update: { project, doc: 'spec', base_version: 0, ...fields('title', 'body', 'reason') },
    memory_add: { project, scope: 'project', kind: 'user', ...fields('title', 'body', 'source') },
    block_set: { project, label: 'focus', base_version: 0, ...fields('body', 'description') },
    environment_propose: { project, change: { environment: 'test', kind: 'test', notes: text }, reason: text },
    create_quick_handoff: { target_agent: 'codex', task: text, board_task: task },
  };
  for (const [tool, args] of Object.entries(calls)) await agent.call(tool, args);
  new Hooks(server, '7c1d9c52-0f0e-4f6b-8a55-0d5f0c1f2a33', { cwd: `/srv/${text}` }).send('SessionStart');

  const tabs = ['overview', 'plan', 'review', 'reports', 'decisions', 'details', 'timeline'].map((tab) => `/t/${task}?tab=${tab}`);
  const docs = ['doc=spec', 'doc=spec&view=history', 'tab=decisions', 'tab=notes', 'tab=blocks'].map((query) => `/p/${project}/docs?${query}`);
  for (const path of ['/inbox', '/board', '/projects', '/agents', '/handoffs', '/activity', `/p/${project}/environments`, ...tabs, ...docs]) {
    await owner.visit(path);
    await expect(page.locator('main :is(.tab, .docs, .inbox, .columns, .sheet:not(:has(.task)))').first(), path).toContainText('<img id=pwned');
    await expect(page.locator('#pwned'), path).toHaveCount(0);
  }
});
