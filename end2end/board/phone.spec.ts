import type { Locator } from '@playwright/test';
import { expect, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';
import { proxy } from '../support/proxy.ts';

const task = 'acme-shop-1';

test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true, config: 'allowed_hosts = ["board.localhost"]' });

/** It must be large enough for a thumb. */
async function tap(target: Locator): Promise<void> {
  await expect.poll(async () => Math.round((await target.boundingBox())?.height ?? 0)).toBeGreaterThanOrEqual(40);
  await target.tap();
}

test('a card is moved by touch', async ({ page, owner }) => {
  await owner.visit('/inbox');
  await tap(page.getByRole('button', { name: 'Menu' }));
  await tap(page.getByRole('link', { name: 'Acme Shop' }));
  await tap(page.getByRole('button', { name: `Move ${task}` }));
  await tap(owner.dialog.getByRole('button', { name: 'Dev' }));
  await expect(owner.card(task, 'dev')).toBeAttached();
});

test('a permission, a plan and a review are settled by touch', async ({ page, owner, agent, server }) => {
  await agent.call('plan_set', { task, steps: [{ title: 'Build' }] });
  await owner.visit('/inbox');
  const hooks = new Hooks(server, '7c1d9c52-0f0e-4f6b-8a55-0d5f0c1f2a33');
  hooks.send('SessionStart');
  const answer = hooks.start('PermissionRequest');
  await expect(page.getByRole('button', { name: 'Allow once' })).toBeEnabled();
  await tap(page.getByRole('button', { name: 'Search' }));
  await page.getByRole('combobox', { name: 'Search or run' }).fill('all');
  await expect(page.getByRole('listbox')).toContainText('All tasks');
  await expect(page.getByRole('listbox')).not.toContainText('Allow');
  await page.touchscreen.tap(200, 600);
  await tap(page.getByRole('button', { name: 'Allow once' }));
  expect(await answer).toContain('"allow"');
  await tap(owner.row(task).getByRole('button', { name: 'Accept' }));
  await expect(owner.row(task)).toBeHidden();

  await agent.call('review_steps_set', { task, steps: [{ title: 'Look' }] });
  await owner.visit(`/inbox?task=${task}&tab=review`);
  await tap(owner.step(1).getByRole('button', { name: 'Accept' }));
  await expect(owner.panel).toContainText('Review 1/1');
});

test('another device signs in through a proxy, stays live, and is signed out by a rotation', async ({ page, owner, agent, server }) => {
  const { port, close } = await proxy(server.url);
  await page.goto(server.cli('open', '--print', '--at', `http://board.localhost:${port}`));
  await expect(owner.connection).toHaveText('Connected');
  await agent.call('task_update', { task, waiting_on: 'owner' });
  await expect(owner.row(task)).toBeVisible();

  server.cli('token', '--owner', '--rotate');
  await agent.call('task_update', { task, title: 'Unseen' });
  await expect(page.getByRole('alert')).toContainText('no longer valid');
  close();
});
