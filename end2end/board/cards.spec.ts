import { expect, shopTest as test } from '../support/fixtures.ts';

const task = 'acme-shop-1';

test('a card shows its note, a stale next step, its issue, and that it needs the owner', async ({ owner, agent }) => {
  await owner.visit('/p/acme-shop');
  const tracker = { tracker_name: 'Linear', tracker_ref: 'ENG-12', tracker_url: 'https://linear.example/ENG-12' };
  await agent.call('task_update', { task, next_step: 'Card form', tracker_logged: true, ...tracker });
  await agent.call('task_set_stage', { task, stage: 'review', note: 'Second round', waiting_on: 'Owner (a decision)' });

  const card = owner.card(task, 'review');
  await expect(card).toContainText('Second round');
  await expect(card).toContainText('Next: Card form stale');
  await expect(card).toContainText('Waiting on you');
  await expect(card.getByRole('link', { name: 'Linear ENG-12 ✓' })).toHaveAttribute('href', tracker.tracker_url);
});

test('a higher priority goes first', async ({ owner, agent }) => {
  await owner.visit('/p/acme-shop');
  await agent.call('task_create', { project: 'acme-shop', title: 'Urgent' });
  await expect(owner.column('plan').locator('.title')).toHaveText(['Checkout page', 'Urgent']);
  await agent.call('task_patch', { task: 'acme-shop-2', fields: { priority: 5 } });
  await expect(owner.column('plan').locator('.title')).toHaveText(['Urgent', 'Checkout page']);
});

test('dragging moves a task, and the rules warn', async ({ owner, agent }) => {
  await owner.visit('/p/acme-shop');
  await owner.card(task).dragTo(owner.column('test'));

  await expect(owner.card(task, 'test')).toBeVisible();
  await expect(owner.notices).toContainText('moving to test usually needs a report since the last stage change');
  expect(await agent.call('events_since')).toContain('task.stage_changed acme-shop-1 by the owner');
});

test('the owner creates a task by keyboard', async ({ page, owner, agent }) => {
  await owner.visit('/p/acme-shop');
  await expect(owner.card(task)).toBeVisible();
  await page.keyboard.press('c');
  await expect(owner.dialog.getByLabel('Title')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(owner.dialog.getByRole('alert')).toContainText('`title` is empty');

  await page.keyboard.type('Cart icon');
  await owner.dialog.getByLabel('Stage').selectOption('dev');
  await owner.dialog.getByLabel('Size').selectOption('S');
  await page.keyboard.press('Control+Enter');
  await expect(owner.card('acme-shop-2', 'dev')).toContainText('Cart icon');
  expect(await agent.call('task_get', { task: 'acme-shop-2' })).toContain('size: S');
  await expect(owner.dialog).toBeHidden();

  await page.keyboard.press('c');
  await expect(owner.dialog.getByLabel('Title')).toHaveValue('');
});

test('what agents write stays text', async ({ page, owner, agent }) => {
  const title = 'Pay $15,000: "now" | <b> <img src=x onerror=alert(1)>';
  const description = '<script>alert(1)</script>\n\n**bold** Vec<String> [link](javascript:alert(1)) ![p](https://elsewhere.example/p.png)';
  await agent.call('task_update', { task, title, description });
  await owner.visit(`/p/acme-shop?task=${task}`);

  await expect(owner.card(task).locator('.title')).toHaveText(title);
  await expect(owner.field('description')).toContainText('<script>alert(1)</script>');
  await expect(owner.field('description')).toContainText('Vec<String>');
  await expect(owner.field('description').locator('strong')).toHaveText('bold');
  await expect(page.locator('main :is(img, script, [href^=javascript])')).toHaveCount(0);
});

test.describe('with strict rules and a template', () => {
  test.use({ config: 'rules_mode = "strict"\n[rules]\ndescription_template = "## Goal"' });

  test('a refused drag goes back, with the reason', async ({ owner }) => {
    await owner.visit('/p/acme-shop');
    await owner.card(task).dragTo(owner.column('done'));
    await expect(owner.notices).toContainText('Rules: moving to done requires progress');
    await expect(owner.card(task, 'plan')).toBeVisible();
  });

  test('a refused stage in the panel goes back too', async ({ owner }) => {
    await owner.visit(`/p/acme-shop?task=${task}`);
    await owner.panel.getByRole('combobox', { name: 'Stage' }).selectOption('done');
    await expect(owner.notices).toContainText('Nothing changed');
    await expect(owner.panel.getByRole('combobox', { name: 'Stage' })).toHaveValue('plan');
  });

  test('a new task starts from the template', async ({ page, owner }) => {
    await owner.visit('/p/acme-shop');
    await page.getByRole('button', { name: 'New task' }).click();
    await expect(owner.dialog.getByLabel('Description')).toHaveValue('## Goal');
  });
});

test.describe('with a required work log and no done window', () => {
  test.use({ config: 'require_tracker_log = true\ndone_window_days = 0' });

  test('a done task stays on the board until it is logged', async ({ owner, agent }) => {
    await owner.visit('/p/acme-shop');
    await agent.call('task_set_stage', { task, stage: 'done' });
    await expect(owner.card(task, 'done')).toContainText('not logged');
    await agent.call('task_update', { task, tracker_logged: true });
    await expect(owner.card(task)).toBeHidden();
  });
});

test('a card keeps the focus when an agent moves it', async ({ owner, agent }) => {
  await owner.visit('/p/acme-shop');
  await owner.card(task).getByRole('link').focus();
  await agent.call('task_set_stage', { task, stage: 'live' });
  await expect(owner.card(task, 'live').getByRole('link')).toBeFocused();
});

test('a drag that an update interrupts leaves nothing armed', async ({ page, owner, agent }) => {
  await owner.visit('/p/acme-shop');
  await owner.card(task).hover();
  await page.mouse.down();
  await owner.column('live').hover();
  await agent.call('task_set_stage', { task, stage: 'review' });
  await expect(owner.card(task, 'review')).toBeVisible();
  await page.getByRole('link', { name: 'Activity' }).hover();
  await page.mouse.up();

  await page.getByRole('link', { name: 'Activity' }).dragTo(owner.column('live'));
  await expect(page.locator('.target')).toHaveCount(0);
  expect(await agent.call('task_get', { task })).toContain('stage: review');
});

test('Escape keeps a new task as a draft, and Cancel discards it', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  const open = (): Promise<void> => page.getByRole('button', { name: 'New task' }).click();
  await open();
  await page.keyboard.type('Half an idea');
  await page.keyboard.press('Escape');
  await open();
  await expect(owner.dialog.getByLabel('Title')).toHaveValue('Half an idea');
  await owner.dialog.getByRole('button', { name: 'Cancel' }).click();
  await open();
  await expect(owner.dialog.getByLabel('Title')).toHaveValue('');
});
