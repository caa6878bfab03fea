import { expect, shopTest as test } from '../support/fixtures.ts';

const project = 'acme-shop';

test.beforeEach(async ({ agent }) => {
  await agent.call('task_create', { project, title: 'Скидка 100% %41', size: 'L', waiting_on: 'owner', session: 'Sales' });
  await agent.call('task_create', { project, title: 'Refund emails', blocked_by: ['acme-shop-1'] });
});

test('each filter narrows the board, and stays in the URL through a panel and a reload', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  const keys = page.locator('.card > .key');
  const only = async (key: string, query: RegExp, text = ''): Promise<void> => {
    await expect(keys).toHaveText([key]);
    await owner.card(key).click();
    await owner.panel.getByRole('button', { name: 'Close' }).click();
    await expect(page).toHaveURL(query);
    await page.reload();
    await expect(page.getByLabel('Filter by text')).toHaveValue(text);
    await expect(keys).toHaveText([key]);
    await page.getByRole('link', { name: 'Clear filters' }).click();
    await expect(keys).toHaveCount(3);
  };
  await expect(keys).toHaveCount(3);
  await owner.press('/');
  await page.keyboard.type('СКИДКА %41');
  await only('acme-shop-2', /q=/, 'СКИДКА %41');
  await page.getByRole('button', { name: 'Needs me' }).click();
  await only('acme-shop-2', /needs=me$/);
  await page.getByRole('button', { name: 'Blocked' }).click();
  await only('acme-shop-3', /blocked=true$/);
  await page.getByLabel('Filter by agent').selectOption({ label: 'Sales' });
  await only('acme-shop-2', /agent=1$/);
  await page.getByLabel('Filter by size').selectOption('L');
  await only('acme-shop-2', /size=L$/);
  await page.getByLabel('Filter by text').fill('nothing like it');
  await expect(page.getByText('No task passes the filters')).toBeVisible();
});

test('a drag reorders a column, and carries a selection along', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  await owner.card('acme-shop-3').dragTo(owner.card('acme-shop-1'), { targetPosition: { x: 30, y: 4 } });
  await expect(page.locator('.card > .key')).toHaveText(['acme-shop-3', 'acme-shop-1', 'acme-shop-2']);
  for (const key of ['acme-shop-1', 'acme-shop-2']) await owner.card(key).click({ modifiers: ['Shift'] });
  await expect(page.getByRole('group', { name: 'Selection' })).toContainText('2 selected');
  await owner.card('acme-shop-1').dragTo(owner.column('dev'));
  await expect(owner.column('dev').locator('.card')).toHaveCount(2);

  await owner.notices.getByRole('button', { name: 'Undo' }).click();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await expect(other.locator('[data-stage=plan] .card > .key')).toHaveText(['acme-shop-3', 'acme-shop-1', 'acme-shop-2']);
});

test('tasks are archived, brought back by undo, and restored from the archive', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  await expect(page.locator('.card')).toHaveCount(3);
  await owner.press('j', 'x', 'j', 'x', 'e');
  await expect(owner.notices).toContainText('Archived 2 tasks.');
  await expect(page.locator('.card')).toHaveCount(1);
  await expect(page.locator('.card .title')).toBeFocused();
  await owner.press('z');
  await expect(page.locator('.card')).toHaveCount(3);

  await owner.card('acme-shop-1').click();
  await owner.panel.getByRole('button', { name: 'Archive' }).click();
  await page.getByRole('link', { name: 'Archive' }).click();
  await owner.row('acme-shop-1').getByRole('button', { name: 'Restore' }).click();
  await expect(page.getByText('Nothing is archived')).toBeVisible();
});

test('one board holds all projects, but for those that are archived', async ({ page, owner, agent }) => {
  await owner.visit('/board');
  await agent.call('project_upsert', { slug: 'api' });
  await agent.call('task_create', { project: 'api', title: 'Rate limits' });
  await expect(page.locator('.card')).toHaveCount(4);
  await page.getByRole('link', { name: 'Acme Shop' }).click();
  await page.getByRole('button', { name: 'Edit project' }).click();
  await page.getByRole('button', { name: 'Archive project' }).click();
  await page.getByRole('link', { name: 'All tasks' }).click();
  await expect(page.locator('.card .title')).toHaveText(['Rate limits']);
  await owner.notices.getByRole('button', { name: 'Undo' }).click();
  await expect(page.locator('.card')).toHaveCount(4);
});

test('a long column is drawn as it is scrolled', async ({ page, owner, agent }) => {
  for (let n = 4; n <= 80; n++) await agent.call('task_create', { project, title: `Task ${n}` });
  await owner.visit('/p/acme-shop');
  await expect(owner.column('plan').getByRole('heading')).toHaveText('Plan 80');
  expect(await page.locator('.card').count()).toBeLessThan(40);
  await owner.card('acme-shop-1').hover();
  await expect(async () => {
    await page.mouse.wheel(0, 2000);
    await expect(owner.card('acme-shop-80')).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [0] });
});

test('the Inbox sums up what moved since the owner last looked', async ({ page, owner, agent }) => {
  await owner.visit('/inbox');
  await expect(owner.row('acme-shop-2')).toBeVisible();
  await page.getByRole('link', { name: 'Handoffs' }).click();
  await agent.call('task_set_stage', { task: 'acme-shop-1', stage: 'dev' });
  await agent.call('task_create', { project, title: 'Sitemap' });
  await page.getByRole('link', { name: 'Inbox' }).click();
  const digest = page.getByRole('region', { name: 'Since you last looked' });
  await expect(digest).toContainText('1 task moved, 1 new task.');
  await expect(digest.getByRole('listitem')).toContainText('Plan → Dev');
  await digest.getByRole('button', { name: 'Got it' }).click();
  await expect(digest).toBeHidden();
});
