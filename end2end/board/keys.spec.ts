import type { Route } from '@playwright/test';
import { expect, shopTest as test } from '../support/fixtures.ts';

const project = 'acme-shop';

test.beforeEach(async ({ agent }) => {
  for (const title of ['Gift cards', 'Refund emails']) await agent.call('task_create', { project, title });
});

test('cards are walked, reordered, moved and opened without a mouse', async ({ page, owner, agent }) => {
  await owner.visit('/p/acme-shop');
  const titles = owner.column('plan').locator('.title');
  await expect(titles).toHaveCount(3);
  await owner.press('j', 'j', 'j', 'Shift+ArrowUp', 'Shift+ArrowUp');
  await expect(titles).toHaveText(['Refund emails', 'Checkout page', 'Gift cards']);
  await owner.press('Shift+ArrowDown', 'j', 'm', '3');
  await expect(owner.card('acme-shop-2', 'review').locator('.title')).toBeFocused();
  await owner.press('Shift+ArrowLeft');
  await expect(owner.card('acme-shop-2', 'dev').locator('.title')).toBeFocused();

  await owner.press('h', 'Enter');
  await expect(owner.panel.getByRole('heading', { name: 'Checkout page' })).toBeVisible();
  await owner.press(']');
  await expect(page).toHaveURL(/tab=plan/);
  await owner.press('w');
  await expect(page.getByRole('textbox', { name: 'Write to the agent' })).toBeFocused();
  await expect.poll(() => agent.call('task_get', { task: 'acme-shop-2' })).toContain('stage: dev');
  await owner.visit('/p/acme-shop');
  await expect(titles).toHaveText(['Checkout page', 'Refund emails']);
});

test('the palette finds tasks, documents and pages, and runs actions', async ({ page, owner, agent }) => {
  await agent.call('doc_update', { project, doc: 'release', reason: 'Draft', base_version: 0, body: '# Release\n\nTag the zeppelin build.' });
  await owner.visit('/inbox');
  const run = async (words: string): Promise<void> => {
    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Search or run' }).fill(words);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('listbox')).toBeHidden();
  };
  await run('zeppelin');
  await expect(page).toHaveURL(/docs\?doc=release/);
  await run('refund');
  await expect(page).toHaveURL(/t\/acme-shop-3/);
  await run('ACME-SHOP-2');
  await expect(page.getByRole('heading', { name: 'Gift cards' })).toBeVisible();
  await run('move to test');
  await expect(page.getByRole('combobox', { name: 'Stage' })).toHaveValue('test');
  await run('acme shop');
  await expect(owner.card('acme-shop-2', 'test')).toBeVisible();
  await run('dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await run('new task');
  await expect(owner.dialog.getByLabel('Title')).toBeFocused();
});

test('? lists the keys, and G A goes to the agents without accepting anything', async ({ page, owner, agent }) => {
  await agent.call('plan_set', { task: 'acme-shop-1', steps: [{ title: 'Build' }] });
  await owner.visit('/inbox');
  await expect(owner.row('acme-shop-1')).toBeVisible();
  await owner.press('?');
  await expect(owner.dialog).toContainText('Snooze for an hour');
  await owner.press('Escape', 'g', 'a');
  await expect(page).toHaveURL(/agents$/);
  await owner.press('g', 'p');
  await expect(page.locator('a.item')).toBeVisible();
  await owner.press('j', 'Enter');
  await expect(owner.card('acme-shop-1')).toContainText('Accept the plan');
});

test('a move is undone from another page, to the place that the card had', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  const titles = owner.column('plan').locator('.title');
  await expect(titles).toHaveCount(3);
  await owner.press('j', 'j', 'Shift+ArrowRight', 'g', 'i');
  await expect(page.getByRole('heading', { name: 'Inbox' })).toBeVisible();
  await owner.press('z', 'g', 'b');
  await expect(titles).toHaveText(['Checkout page', 'Gift cards', 'Refund emails']);
});

test('a card that is moved again stays put while the server answers the earlier move', async ({ page, owner, agent }) => {
  await owner.visit('/p/acme-shop');
  const titles = owner.column('plan').locator('.title');
  await expect(titles).toHaveCount(3);
  const held: Route[] = [];
  await page.route('**/place', (route) => held.push(route));
  await owner.press('j', 'Shift+ArrowDown', 'Shift+ArrowDown');
  await expect.poll(() => held.length).toBe(1);
  await held[0]?.continue();
  await expect.poll(() => held.length).toBe(2);
  await agent.call('task_update', { task: 'acme-shop-1', title: 'Checkout' });
  await agent.call('task_update', { task: 'acme-shop-2', title: 'Vouchers' });
  await expect(titles).toHaveText(['Vouchers', 'Refund emails', /^Checkout/]);
  await held[1]?.continue();
  await expect(titles).toHaveText(['Vouchers', 'Refund emails', 'Checkout']);
  await expect(titles.last()).toBeFocused();
});

test('quick moves that all fail leave the card where the server has it', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  await expect(page.locator('.card')).toHaveCount(3);
  const held: Route[] = [];
  await page.route('**/place', (route) => held.push(route));
  await owner.press('j', 'Shift+ArrowRight', 'Shift+ArrowRight', 'Shift+ArrowRight');
  await expect(owner.card('acme-shop-1', 'test')).toBeVisible();
  for (const at of [0, 1, 2]) {
    await expect.poll(() => held.length).toBe(at + 1);
    await held[at]?.abort();
  }
  await expect(owner.notices).toContainText('cannot be reached');
  await expect(owner.card('acme-shop-1', 'plan')).toBeVisible();
});

test('the palette opens a note that belongs to no project', async ({ page, owner, agent }) => {
  await agent.call('memory_add', { scope: 'global', kind: 'user', title: 'Airships', body: 'Say zeppelin' });
  await owner.visit('/inbox');
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search or run' }).fill('zeppelin');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article', { name: 'Airships' })).toBeVisible();
});
