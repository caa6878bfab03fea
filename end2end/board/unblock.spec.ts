// Permissions, questions, blockers and assigning.

import { expect, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

const task = 'acme-shop-1';

test('a permission shows the whole edit or command, and an allowance can be revoked', async ({ owner, page, server }) => {
  await owner.visit('/inbox');
  const hooks = new Hooks(server, 'h1', { env: { CLAUDE_PID: 'elsewhere' } });
  const row = page.locator('[data-holdup=permission]');
  const edit = hooks.start('PermissionRequest', { tool_name: 'Edit', tool_input: { file_path: '/srv/a.ts', old_string: '<b>old</b>', new_string: 'new' } });
  await expect(row.locator('.argument')).toHaveText(['file_path /srv/a.ts', '<b>old</b>', 'new']);
  await expect(row.getByRole('button', { name: 'for the session' })).toBeHidden();
  await expect(async () => {
    await page.keyboard.press('a');
    await expect(row).toBeHidden({ timeout: 200 });
  }).toPass();
  expect(await edit).toContain('"allow"');

  const command = { tool_name: 'Bash', tool_input: { command: 'make test' } };
  const first = hooks.start('PermissionRequest', command);
  await row.getByRole('button', { name: 'for the session' }).click();
  expect([await first, await hooks.start('PermissionRequest', command)]).toEqual(Array(2).fill(expect.stringContaining('"allow"')));
  const allowances = page.getByRole('region', { name: 'Allowed for a session' });
  await allowances.getByRole('button', { name: 'Revoke' }).click();
  await expect(allowances).toBeHidden();
  const again = hooks.start('PermissionRequest', command);
  await row.getByRole('button', { name: 'Dismiss' }).click();
  expect(await again).toBe('');
});

test('a question is answered with a key or in words, and can be kept as a decision', async ({ owner, page, agent }) => {
  await agent.call('question_ask', { task, question: 'What should old clients get?', options: ['410', 'A redirect'] });
  await agent.call('question_ask', { task, question: 'From when?' });
  await owner.visit('/inbox');
  await page.getByLabel('Keep as a decision').check();
  await page.keyboard.press('2');
  await expect(page.getByText('From when?')).toBeVisible();
  await page.keyboard.press('r');
  await page.getByLabel('Your answer').fill('From May');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  expect(await agent.call('comments_list', { task })).toMatch(/My answer: A redirect.*From May|From May.*A redirect/s);
  expect(await agent.call('decision_list', { project: 'acme-shop' })).toMatch(/^- #1 “What should old clients get\? — A redirect”[^\n]*$/);
});

test('a card is blocked until its blocker is done, and can then be assigned to an idle session', async ({ owner, page, agent, server }) => {
  await agent.call('task_create', { project: 'acme-shop', title: 'Blocker' });
  await owner.visit(`/p/acme-shop?task=${task}`);
  await (await owner.type('blocked_by', 'acme-shop-2')).press('Enter');
  await expect(owner.card(task)).toContainText('Blocked by acme-shop-2');
  await agent.call('task_set_stage', { task: 'acme-shop-2', stage: 'done' });
  await expect(owner.card(task)).toContainText('Ready');

  const hooks = new Hooks(server, 'h1');
  hooks.send('SessionStart');
  hooks.send('Stop');
  await page.getByRole('button', { name: 'Assign' }).click();
  await expect(owner.dialog.locator('.command code')).toHaveText([/claude .*acme-shop-1/, /codex .*acme-shop-1/]);
  await owner.dialog.locator('.choices button').click();
  await expect(owner.card(task)).not.toContainText('Ready');
  expect(hooks.send('UserPromptSubmit')).toContain('Work on acme-shop-1');
});
