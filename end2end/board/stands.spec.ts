// Stands & access, the policy, proposals, and the journal.

import { expect, type Owner, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

const STANDS = '/p/acme-shop/environments';
const DELETE_POD = 'kubectl --context acme-live delete pod x';
const LIVE = { environment: 'live', kind: 'live', access: [{ kind: 'kubectl', fields: { context: 'acme-live' } }] };

const confirmation = (owner: Owner) => owner.page.getByRole('dialog', { name: "Widen agents' access on live?" });

async function addStand(owner: Owner, name: string, kind: string) {
  await owner.page.getByRole('button', { name: 'Add stand' }).click();
  await owner.dialog.getByLabel('Name').fill(name);
  await owner.dialog.getByRole('combobox', { name: 'Kind' }).selectOption(kind);
  await owner.dialog.getByRole('button', { name: 'Save stand' }).click();
  return owner.page.getByRole('article', { name });
}

test('an unguarded project gets a stand, and trying a command follows its level', async ({ owner, page }) => {
  await owner.visit('/p/acme-shop');
  await page.getByRole('link', { name: 'Stands & access' }).click();
  await expect(page.getByText('This project is unguarded')).toBeVisible();
  const trial = page.getByRole('region', { name: 'Try a command' });
  await trial.getByLabel('Command').fill(DELETE_POD);
  await expect(trial).toContainText('touches no guarded stand');

  const stand = await addStand(owner, 'EU/live', 'live');
  await expect(stand).toContainText('knows no name');
  await stand.getByRole('button', { name: 'Add access' }).click();
  await owner.dialog.getByLabel('Kind of access').selectOption('kubectl');
  await owner.dialog.getByLabel('context').fill('acme-live');
  await page.keyboard.press('Control+Enter');
  await expect(trial).toContainText(/Denied.*kubectl-change/s);

  const level = stand.getByRole('combobox', { name: 'kubectl' });
  await level.selectOption('full');
  await expect(confirmation(owner)).toContainText('the level for kubectl rises from read to full');
  await page.keyboard.press('Escape');
  await expect(level).toHaveValue('default');
  await level.selectOption('full');
  await confirmation(owner).getByRole('button', { name: 'Keep it as it is' }).click();
  await expect(level).toHaveValue('default');
  await level.selectOption('full');
  await confirmation(owner).getByRole('button', { name: 'Widen access' }).click();
  await expect(trial).toContainText('Passed');

  await stand.getByRole('button', { name: 'Edit stand' }).click();
  await owner.dialog.getByRole('button', { name: 'Delete stand…' }).click();
  await owner.dialog.getByRole('button', { name: 'Delete it' }).click();
  await confirmation(owner).getByRole('button', { name: 'Widen access' }).click();
  await expect(page.getByText('This project is unguarded')).toBeVisible();
});

test('a secret is refused in the form, and a test secret is never shown again', async ({ owner, page, agent }) => {
  await owner.visit('/settings/policy?scope=acme-shop');
  await page.getByLabel('secrets.test_secrets.test').selectOption('true');
  await expect(page.getByRole('row', { name: 'secrets.test_secrets.test' })).toContainText('project:acme-shop');

  await owner.visit(STANDS);
  const stand = await addStand(owner, 'staging', 'test');
  await stand.getByRole('button', { name: 'Add access' }).click();
  await owner.dialog.getByLabel('Kind of access').selectOption('other');
  await owner.dialog.getByLabel('Field name').fill('password');
  await owner.dialog.getByLabel('password', { exact: true }).fill('hunter2');
  await owner.dialog.getByRole('button', { name: 'Save access' }).click();
  await expect(owner.dialog.getByRole('alert')).toContainText('secret-field-name');
  await owner.dialog.getByLabel('Test secret').check();
  await owner.dialog.getByRole('button', { name: 'Save access' }).click();
  await expect(stand).toContainText('password: •••• (test secret)');

  await stand.getByRole('button', { name: 'Edit other access' }).click();
  await expect(owner.dialog.getByLabel('password', { exact: true })).toHaveValue('');
  await owner.dialog.getByRole('button', { name: 'Save access' }).click();
  await expect(owner.dialog).toBeHidden();
  await owner.visit('/settings/policy');
  await page.getByLabel('secrets.expose_test_secrets_to_agents').selectOption('true');
  await expect.poll(() => agent.call('environments_get', { project: 'acme-shop' })).toContain('hunter2');
});

test('proposals show in the Inbox as a before and after, and are accepted or rejected there', async ({ owner, page, agent }) => {
  await owner.visit('/inbox');
  await agent.call('environment_propose', { project: 'acme-shop', change: LIVE, reason: 'The <b>cluster</b>' });
  await agent.call('policy_propose', { scope: 'global', patch: { guard: { mode: 'log' } }, reason: 'Less noise' });
  const [stand, policy] = [page.locator('[data-proposal="1"]'), page.locator('[data-proposal="2"]')];
  await expect(stand).toContainText(/The <b>cluster<\/b>.*context: acme-live/s);
  await expect(policy.locator('del')).toHaveText('block');
  await expect(policy.locator('ins')).toHaveText('log');
  await expect(page).toHaveTitle(/^\(2\)/);

  await stand.getByRole('button', { name: 'Accept' }).click();
  await expect(stand).toBeHidden();
  await policy.getByRole('button', { name: 'Accept' }).click();
  await confirmation(owner).getByRole('button', { name: 'Keep it as it is' }).click();
  await policy.getByRole('button', { name: 'Reject with a reason…' }).click();
  await policy.getByRole('textbox').fill('No');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  expect(await agent.call('environments_get', { project: 'acme-shop' })).toMatch(/guard mode block.*acme-live/s);
});

test('proposals are walked and answered by key, but none is accepted before it could be seen', async ({ owner, page, agent }) => {
  await agent.call('policy_propose', { scope: 'global', patch: { guard: { mode: 'log' } }, reason: 'Less noise' });
  await agent.call('environment_propose', { project: 'acme-shop', change: LIVE, reason: 'The cluster' });
  const now = Date.now();
  await page.clock.setFixedTime(now);
  await owner.visit('/inbox');
  const [policy, stand] = [page.locator('[data-proposal="1"]'), page.locator('[data-proposal="2"]')];
  await expect(policy).toContainClass('selected');
  await owner.press('j', 'a', 'k', 'r');
  await page.keyboard.type('Keep blocking');
  await page.keyboard.press('Control+Enter');
  await expect(policy).toBeHidden();
  await expect(stand).toContainClass('selected');

  await page.clock.setFixedTime(now + 1000);
  await owner.press('a');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  expect(await agent.call('environments_get', { project: 'acme-shop' })).toMatch(/guard mode block.*acme-live/s);
});

test('a layer is edited as text, refused by its path, and reset by the key', async ({ owner, page }) => {
  await owner.visit('/settings/policy');
  const source = page.getByLabel('This layer as JSON');
  await source.fill('{ "levels": { "live": { "db": "nope" } } }');
  await source.press('Control+Enter');
  await expect(page.getByRole('alert')).toContainText('levels.live.db');
  await source.fill('{ "preset": "strict", "levels": { "live": { "db": "read" } } }');
  await source.press('Control+Enter');
  await expect(page.getByRole('row', { name: 'levels.live.default' })).toContainText('preset:strict');
  await page.getByRole('row', { name: 'levels.live.db' }).getByRole('button', { name: 'Reset' }).click();
  await expect(source).not.toHaveValue(/db/);
});

test('actions on live show on the task and under Activity as they happen', async ({ owner, page, agent, server }) => {
  await agent.call('environment_propose', { project: 'acme-shop', change: LIVE, reason: 'Live' });
  await owner.visit(STANDS);
  await page.getByRole('button', { name: 'Accept' }).click();
  await expect(page.getByRole('article', { name: 'live' })).toBeVisible();
  const hooks = new Hooks(server, 'h1');
  hooks.send('SessionStart');
  await agent.call('task_set_stage', { task: 'acme-shop-1', stage: 'dev', hook_session: 'h1' });

  await owner.visit('/p/acme-shop?task=acme-shop-1');
  const journal = page.getByRole('region', { name: 'Actions on live' });
  await expect(owner.field('description')).toBeVisible();
  await expect(journal).toBeHidden();
  hooks.send('PreToolUse', { tool_name: 'Bash', tool_input: { command: DELETE_POD } });
  await expect(journal).toContainText(`Denied${DELETE_POD}level read · rule kubectl-change`);

  await owner.visit('/activity');
  await page.getByLabel('Kind').selectOption('Actions on live');
  await expect(page.locator('.feed li')).toHaveText([/acme-shop-1.*delete pod x/]);
});
