import { expect, test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

test('a first run leads to a connected agent and a first card, and each step ticks itself off', async ({ page, owner, agent, server }) => {
  server.install('claude');
  await owner.visit('/');
  const done = page.locator('.welcome .done');
  await expect(page.getByText('relaybay setup --apply')).toBeVisible();
  await expect(done).toHaveCount(0);
  server.cli('setup', '--apply');
  await expect(done).toHaveCount(1);
  new Hooks(server, '7c1d9c52-0f0e-4f6b-8a55-0d5f0c1f2a33').send('SessionStart');
  await expect(done).toHaveCount(2);
  await agent.call('project_upsert', { slug: 'shop' });
  await agent.call('task_create', { project: 'shop', title: 'First card' });
  await expect(done).toHaveCount(3);
  await page.getByRole('link', { name: 'Open the board' }).click();
  await expect(owner.card('shop-1')).toBeVisible();
});

test('a half-typed project survives a reload', async ({ page, owner }) => {
  await owner.visit('/projects');
  await owner.press('c');
  await page.getByLabel('Name').fill('Acme Shop');
  await expect(page.getByLabel('Slug')).toHaveValue('acme-shop');
  await page.reload();
  await page.getByRole('button', { name: 'New project' }).click();
  await expect(page.getByLabel('Name')).toHaveValue('Acme Shop');
});

for (const [cause, script] of [['a panic', 'delete window.BroadcastChannel'], ['a board that does not load', 'delete window.WebAssembly']]) {
  test(`${cause} shows a way to reload`, async ({ page, server }) => {
    await page.goto(server.signInLink());
    await page.waitForURL('**/welcome');
    await page.addInitScript(`if (!sessionStorage.broke) { sessionStorage.broke = 1; ${script} }`);
    await page.reload();
    await page.getByRole('dialog', { name: 'The board has stopped' }).getByRole('link', { name: 'Reload' }).click();
    await expect(page.getByRole('heading', { name: 'Get started' })).toBeVisible();
  });
}
