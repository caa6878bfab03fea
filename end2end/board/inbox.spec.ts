import { expect, shopTest as test } from '../support/fixtures.ts';

const task = 'acme-shop-1';

test('rows of every project are answered by keyboard, and the selection stays with its task', async ({ page, owner, agent }) => {
  await agent.call('project_upsert', { slug: 'api' });
  await agent.call('task_create', { project: 'api', title: 'Drop v0', waiting_on: 'Owner (410 or redirect?)' });
  await agent.call('comment_add', { task, body: 'It is blue now' });
  await agent.call('task_set_stage', { task, stage: 'test' });
  await owner.visit('/');
  await expect(page.getByRole('link', { name: 'Inbox 2' })).toBeVisible();
  await expect(owner.row(task)).toContainText(/1 reply.*Rule warning.*It is blue now.*usually needs a report/);

  await page.keyboard.press('j');
  await agent.call('task_create', { project: 'api', title: 'Newer', waiting_on: 'me' });
  await expect(owner.row('api-2')).toBeVisible();
  await page.keyboard.press('a');
  await expect(owner.row(task)).not.toContainText('It is blue now');
  await page.keyboard.press('e');
  await expect(owner.row(task)).toBeHidden();
  await expect(owner.row('api-2')).toHaveClass(/selected/);

  await page.keyboard.press('k');
  await page.keyboard.press('r');
  await owner.row('api-1').getByRole('textbox').fill('410');
  await page.keyboard.press('Control+Enter');
  await expect(owner.row('api-1')).toBeHidden();
  expect(await agent.call('comments_list', { task: 'api-1' })).toContain('410');
  await expect(page).toHaveTitle('(1) Inbox · relaybay');
});

test('a snoozed reason comes back by itself, or on request', async ({ page, owner, agent }) => {
  await page.clock.install();
  await agent.call('task_update', { task, waiting_on: 'owner' });
  await owner.visit('/inbox');
  await expect(owner.row(task)).toHaveClass(/selected/);
  await page.keyboard.press('s');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await page.getByRole('region', { name: 'Snoozed' }).getByRole('button', { name: 'Bring back' }).click();

  await owner.row(task).getByRole('combobox', { name: 'Snooze' }).selectOption('For four hours');
  await expect(owner.row(task)).toBeHidden();
  await page.clock.fastForward('04:01:00');
  await expect(owner.row(task)).toBeVisible();
});

test.describe('with a required work log', () => {
  test.use({ config: 'require_tracker_log = true' });

  test('a done task is marked as logged in its row', async ({ owner, agent }) => {
    await agent.call('task_set_stage', { task, stage: 'done' });
    await owner.visit('/inbox');
    await owner.row(task).getByRole('button', { name: 'Mark as logged' }).click();
    await expect(owner.row(task)).toBeHidden();
  });
});

test('notifications are opt-in, come only while the tab is hidden, and a burst makes one', async ({ page, context, owner, agent }) => {
  // A headless browser hides no tab and shows no notification, so the test stands in for both.
  await page.addInitScript(() => {
    Object.defineProperty(document, 'hidden', { get: () => document.body?.dataset.hidden === 'yes' });
    window.Notification = new Proxy(Notification, {
      construct(real, [title, options]: [string, NotificationOptions]) {
        console.info(`notified: ${title}: ${options.body}`);
        return new real(title, options);
      },
    });
  });
  const shown: string[] = [];
  page.on('console', (message) => message.text().startsWith('notified') && shown.push(message.text()));
  await page.clock.install();
  await context.grantPermissions(['notifications']);
  await owner.visit('/settings/browser');

  let count = 0;
  const burst = async (hidden: string, ...titles: string[]): Promise<void> => {
    await page.evaluate((value) => (document.body.dataset.hidden = value), hidden);
    await page.clock.pauseAt(await page.evaluate(() => Date.now() + 1000));
    for (const title of titles) await agent.call('task_create', { project: 'acme-shop', title, waiting_on: 'owner' });
    await expect(page).toHaveTitle(`(${(count += titles.length)}) Settings · relaybay`);
    await page.clock.runFor(5000);
  };
  await burst('yes', 'Before opting in');
  await page.getByRole('checkbox').check();
  await burst('no', 'In view');
  await burst('yes', 'One', 'Two', 'Three');
  await expect.poll(() => shown).toEqual([expect.stringMatching(/3 tasks need you: Waiting on you: acme-shop-4 One/)]);
});

test('a row that is settled while the owner writes in it stays, with its text', async ({ page, owner, agent }) => {
  await agent.call('task_update', { task, waiting_on: 'owner' });
  await owner.visit('/inbox');
  await owner.row(task).getByRole('button', { name: 'Write an answer…' }).click();
  await page.keyboard.type('Use the bl');
  await agent.call('task_update', { task, waiting_on: '-' });
  await expect(page).toHaveTitle('Inbox · relaybay');
  await page.keyboard.type('ack one');
  await page.keyboard.press('Control+Enter');
  await expect(owner.row(task)).toBeHidden();
  expect(await agent.call('comments_list', { task })).toContain('Use the black one');
});

test('a key or click meant for one thing does not accept the plan that takes its place', async ({ page, owner, agent }) => {
  const plan = (key: string): Promise<string> => agent.call('plan_set', { task: key, steps: [{ title: 'Build' }] });
  for (const body of ['May I drop the table?', 'Also fixed a typo']) await agent.call('comment_add', { task, body });
  await owner.visit('/inbox');
  await expect(owner.row(task)).toContainText(/drop the table.*fixed a typo/s);
  await plan(task);
  await expect(owner.row(task)).toContainText('1. Build');
  await page.keyboard.press('a');
  await expect(owner.row(task)).not.toContainText('typo');

  await agent.call('task_create', { project: 'acme-shop', title: 'Two' });
  await plan('acme-shop-2');
  await expect(owner.row('acme-shop-2')).toBeVisible();
  await owner.row(task).getByRole('button', { name: 'Accept plan' }).click();
  await expect(owner.row(task)).toBeHidden();
  await owner.row('acme-shop-2').getByRole('button', { name: 'Accept plan' }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.keyboard.press('s');
  await expect(page.getByRole('region', { name: 'Snoozed' })).toContainText('Two');
  expect(await agent.call('plan_get', { task: 'acme-shop-2' })).toContain('Status: draft');
});

test('the first row is selected, though a later one has loaded sooner', async ({ page, owner, agent }) => {
  await agent.call('task_update', { task, waiting_on: 'owner' });
  await agent.call('policy_propose', { scope: 'global', patch: { guard: { mode: 'log' } }, reason: 'Less noise' });
  await page.route('**/v1/inbox', async (route) => {
    await expect(page).toHaveTitle(/^\(1\)/);
    await route.continue();
  });
  await owner.visit('/inbox');
  await expect(owner.row(task)).toContainClass('selected');
});
