import type { Request } from '@playwright/test';
import { expect, shopTest as test } from '../support/fixtures.ts';

const task = 'acme-shop-1';
const EVENTS = '**/api/v1/events';

test('ten tabs share one stream, and another takes it over when its tab closes', async ({ context, owner, agent, server }) => {
  const streams = new Set<Request>();
  context.on('request', (request) => request.url().endsWith('/events') && streams.add(request));
  context.on('requestfailed', (request) => streams.delete(request));
  await owner.visit('/p/acme-shop');
  while (context.pages().length < 10) {
    const tab = await context.newPage();
    await tab.goto(`${server.url}/p/acme-shop`);
    await expect(tab.locator('.card')).toBeVisible();
  }
  await expect.poll(() => streams.size).toBe(1);

  for (const title of ['Seen by all', 'Seen by the rest']) {
    await agent.call('task_update', { task, title });
    for (const tab of context.pages()) await expect(tab.locator('.card')).toContainText(title);
    await [...streams].at(-1)?.frame().page().close();
  }
});

for (const [missed, how, fetches] of [[3, 'by replay', 0], [1100, 'by loading again', 1]] as const) {
  test(`a board that missed ${missed} events catches up ${how}`, async ({ page, owner, agent, server }) => {
    await owner.visit('/p/acme-shop');
    await expect(owner.card(task)).toBeVisible();
    await page.route(EVENTS, (route) => route.abort());
    await server.stop();
    await server.start();
    for (let n = 1; n <= missed; n++) await agent.call('task_update', { task, title: `Title ${n}` });
    await expect(owner.connection).toHaveText('Offline, retrying…');

    const boards: Request[] = [];
    page.on('request', (request) => request.url().endsWith('/board') && boards.push(request));
    await page.unroute(EVENTS);
    await expect(owner.card(task).locator('.title')).toHaveText(`Title ${missed}`);
    expect(boards).toHaveLength(fetches);
  });
}

test('an edit while the server is down keeps its text', async ({ page, owner, server }) => {
  await owner.visit(`/p/acme-shop?task=${task}`);
  const editor = await owner.type('title', 'Offline edit');
  await server.stop();
  await expect(page.locator('.offline')).toBeVisible();
  await editor.press('Enter');
  await expect(owner.field('title').getByRole('alert')).toContainText('cannot be reached');

  await server.start();
  await editor.press('Enter');
  await expect(owner.card(task)).toContainText('Offline edit');
  await expect(page.locator('.offline')).toBeHidden();
});

test('a page of an older build loads the new one and keeps its drafts', async ({ page, owner, server }) => {
  await owner.visit(`/p/acme-shop?task=${task}`);
  const editor = await owner.type('progress', 'Not saved yet');
  await page.locator('html').evaluate((html) => html.setAttribute('data-build', 'older'));
  await server.stop();
  await server.start();

  await expect(page.locator('html')).not.toHaveAttribute('data-build', 'older');
  await expect(editor).toHaveValue('Not saved yet');
});

test('Activity is live, filters by project, and pages back', async ({ page, owner, agent }) => {
  for (let n = 1; n <= 60; n++) await agent.call('task_update', { task, next_step: `Step ${n}` });
  await owner.visit('/activity');
  const rows = page.locator('.feed li');
  await expect(rows).toHaveCount(50);
  await page.getByRole('button', { name: 'Show older' }).click();
  await expect(rows.last()).toContainText('created the project “Acme Shop”');

  await agent.call('project_upsert', { slug: 'other' });
  await expect(rows.first()).toContainText('created the project “other”');
  await page.getByRole('combobox', { name: 'Project' }).selectOption('other');
  await expect(rows).toHaveCount(1);
});

test('the chosen theme outlasts a reload', async ({ page, owner }) => {
  await owner.visit('/settings/browser');
  await page.getByRole('combobox', { name: 'Theme' }).selectOption('dark');
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(18, 19, 22)');
});
