import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

const task = 'acme-shop-1';

test('the card and the strip follow a session through its hooks', async ({ page, owner, agent, server }) => {
  await owner.visit('/p/acme-shop');
  const hooks = new Hooks(server, 'h1');
  hooks.send('SessionStart');
  await agent.call('task_set_stage', { task, stage: 'dev', hook_session: hooks.id, session: 'Cart' });
  const strip = page.getByRole('navigation', { name: 'Live agents' });

  for (const [event, words] of [['PreToolUse', 'Bash'], ['PermissionRequest', 'waiting'], ['Stop', 'idle']] as const) {
    void hooks.start(event);
    for (const place of [owner.card(task), strip]) await expect(place.locator('.status')).toContainText(`Cart${words}`);
  }
  await expect(page.getByRole('link', { name: 'Agents 1' })).toBeVisible();
  hooks.send('SessionEnd');
  await expect(strip).toBeHidden();
  await expect(owner.card(task)).not.toContainText('Cart');
});

test('a thread shows sent, delivered and read, and why a comment waits', async ({ owner, agent, server }) => {
  await owner.visit(`/p/acme-shop?task=${task}`);
  await owner.write('Use **blue**');
  await expect(owner.conversation).toContainText('sent, not delivered yet');
  await expect(owner.panel).toContainText('No session is bound');

  const hooks = new Hooks(server, 'h1');
  hooks.send('Stop');
  await owner.panel.getByRole('button', { name: 'Bind…' }).click();
  await owner.dialog.getByRole('button', { name: 'acme-shop' }).click();
  await expect(owner.panel).toContainText('acme-shop is idle, and gets comments with its next prompt');

  expect(hooks.send('UserPromptSubmit')).toContain('Use **blue**');
  await expect(owner.conversation).toContainText('delivered to acme-shop');
  await agent.call('comment_add', { task, body: 'It is blue', hook_session: hooks.id });
  await expect(owner.conversation).toContainText(/read by acme-shop.*New.*It is blue/s);
  await expect(owner.card(task)).toContainText('1 reply');

  await owner.conversation.getByRole('button', { name: 'Mark as read' }).click();
  await expect(owner.card(task)).not.toContainText('reply');
});

test('twelve terminals can be told apart, and a repository becomes a project in a click', async ({ page, context, owner, server }) => {
  const cwd = join(server.root, 'New Repo');
  execFileSync('git', ['init', '-q', '-b', 'feat/x', cwd], { env: { HOME: server.root, PATH: process.env.PATH } });
  await owner.visit('/agents');
  await expect(page.getByText('No agent is running')).toBeVisible();
  for (let n = 1; n <= 11; n++) new Hooks(server, `h${n}`, { cwd, env: { TMUX_PANE: `%${n}` } }).send('SessionStart');
  new Hooks(server, 'h12', { cwd, client: 'codex' }).send('SessionStart');

  const rows = page.getByRole('article');
  await expect(rows).toHaveCount(12);
  expect(new Set(await rows.locator('.name').allTextContents()).size).toBe(12);
  await expect(rows.nth(2)).toContainText(/Claude Code.*New Repo · feat\/x · tmux %3/);

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await rows.last().getByRole('button', { name: 'Copy resume command' }).click();
  await expect(rows.last().getByRole('button', { name: 'Copied' })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`cd '${cwd}' && codex resume h12`);

  await rows.first().getByRole('button', { name: 'Make it a project' }).click();
  await expect(page.getByRole('button', { name: 'Make it a project' })).toHaveCount(0);
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'New Repo' }).click();
  await expect(page.getByRole('navigation', { name: 'Live agents' }).getByRole('link')).toHaveCount(12);
});

test('the owner renames a session, writes to it, binds it and unbinds it', async ({ page, owner, agent, server }) => {
  const hooks = new Hooks(server, 'h1');
  hooks.send('SessionStart');
  await owner.visit('/agents');
  await page.getByRole('article').getByRole('link').click();
  const panel = page.getByRole('complementary', { name: 'Session' });

  const name = await owner.type('name', 'Left scr');
  hooks.send('PreToolUse');
  await expect(panel.locator('.status')).toContainText('Bash');
  await page.keyboard.type('een');
  await name.press('Enter');
  await expect(page.getByRole('article')).toContainText('Left screen');

  await owner.write('What are you on?');
  expect(hooks.send('PreToolUse')).toContain('Owner comment to you (#1): What are you on?');
  await agent.call('comment_add', { in_reply_to: 1, body: 'Nothing yet', hook_session: hooks.id });
  await expect(owner.conversation).toContainText('Nothing yet');
  await expect(page.getByRole('article')).toContainText('1 reply');

  await panel.getByRole('button', { name: 'Bind a task…' }).click();
  await owner.dialog.getByRole('button', { name: 'Checkout page' }).click();
  await expect(page.getByRole('article')).toContainText('acme-shop-1 Checkout page');
  await panel.getByRole('button', { name: 'Unbind' }).click();
  await expect(page.getByRole('article')).not.toContainText('acme-shop-1');
});

test('a session that cannot be watched goes quiet, frees nothing, and can be marked as ended', async ({ page, owner, agent, server }) => {
  await page.clock.install();
  new Hooks(server, 'h1').send('PreToolUse');
  await agent.call('report_add', { task, body: 'On it', hook_session: 'h1' });
  await owner.visit('/agents?session=1');
  await expect(page.getByRole('article')).toContainText('Bash');

  await page.clock.fastForward('02:00:00');
  await expect(page.getByRole('article')).toContainText(/quiet 2h.*acme-shop-1/);
  await page.getByRole('button', { name: 'Mark as ended' }).click();
  await expect(page.getByRole('region', { name: 'Ended' })).not.toContainText('acme-shop-1');
});

test('Integrations shows how each client is connected, and the unlinked sessions', async ({ page, owner, agent, server }) => {
  await agent.call('project_upsert', { slug: 'acme-shop', repo_path: '/srv/acme-shop' });
  for (const digit of '12') {
    await agent.call('task_create', { project: 'acme-shop', title: 'T', session: `local_8f14e45f-ceea-467f-a0b6-1f1a2b3c4d5${digit}` });
  }
  server.install('claude');
  await owner.visit('/settings');
  const claude = page.getByRole('article', { name: 'Claude Code' });
  await expect(claude).toContainText('Not set up');
  await expect(page.getByRole('article', { name: 'Codex' })).toContainText('Not installed');

  server.cli('setup', '--apply');
  new Hooks(server, 'h1').send('SessionStart');
  await expect(claude).toContainText(/Connected.*last hook just now/);
  await expect(page.getByRole('region', { name: 'Unlinked sessions' })).toContainText('acme-shop');
});
