import type { Route } from '@playwright/test';
import { expect, shopTest as test } from '../support/fixtures.ts';

const task = 'acme-shop-1';
const withPanel = `/p/acme-shop?task=${task}`;

test('a card opens its panel, and Escape returns to the card', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  await owner.card(task).click();
  await expect(page).toHaveURL(/\?task=acme-shop-1$/);
  await expect(owner.field('title')).toHaveText('Checkout page');

  await page.keyboard.press('Escape');
  await expect(owner.panel).toBeHidden();
  await expect(owner.card(task).getByRole('link')).toBeFocused();
});

test('every field can be edited on the page of a task', async ({ page, owner, agent }) => {
  await owner.visit(`/t/${task}`);
  await page.getByRole('combobox', { name: 'Stage' }).selectOption('review');
  await page.getByRole('combobox', { name: 'Size' }).selectOption('L');
  const values = {
    title: 'Pay by card',
    next_step: 'Ask the bank',
    waiting_on: 'The bank',
    stage_note: 'Second round',
    description: 'Why and *how*',
    progress: 'Half of it',
    branch: 'feat/pay',
    doc_path: 'docs/pay.md',
    priority: '3',
    tracker_name: 'Linear',
    tracker_ref: 'ENG-1',
    tracker_url: 'https://linear.example/ENG-1',
  };
  for (const [index, [name, value]] of Object.entries(values).entries()) {
    await owner.openTab(index < 6 ? 'Overview' : 'Details');
    await (await owner.type(name, value)).press('Control+Enter');
    await expect.poll(() => agent.call('events_since', { limit: 500 })).toContain(`{"field":"${name}","to":"${value}"}`);
  }
  await page.getByLabel('Work logged').check();

  await expect.poll(() => agent.call('task_get', { task })).toMatch(/stage: review[^]*size: L[^]*Linear ENG-1, logged/);
  await expect(page.getByRole('region', { name: 'Tracker history' })).toContainText(/ENG-1.*logged just now/);

  await (await owner.type('branch', '')).press('Enter');
  await expect.poll(() => agent.call('task_get', { task })).not.toContain('feat/pay');
});

test('an edit that meets a newer version keeps the text and shows what changed', async ({ owner, agent }) => {
  await owner.visit(withPanel);
  const editor = await owner.type('title', 'Mine');
  await agent.call('task_update', { task, title: 'Theirs' });

  await expect(owner.field('title').getByRole('alert')).toContainText(/It was.*Checkout page.*It is now.*Theirs/);
  await expect(editor).toBeFocused();
  await editor.press('Enter');
  await expect(editor).toHaveValue('Mine');
  expect(await agent.call('task_get', { task })).toContain('“Theirs”');

  await owner.panel.getByRole('button', { name: 'Save mine' }).click();
  await expect(owner.card(task)).toContainText('Mine');
});

test('the server catches a newer version that the page has not heard of', async ({ page, owner, agent }) => {
  await owner.visit(withPanel);
  const editor = await owner.type('progress', 'Mine');
  const agentGetsThereFirst = async (fields: object): Promise<void> => {
    await page.route(/expected_version/, async (route) => {
      await agent.call('task_update', { task, ...fields });
      await route.continue();
    }, { times: 1 });
  };

  await agentGetsThereFirst({ progress: 'Theirs' });
  await editor.press('Control+Enter');
  await expect(owner.field('progress').getByRole('alert')).toContainText('Theirs');
  await expect(editor).toHaveValue('Mine');

  await agentGetsThereFirst({ branch: 'another/field' });
  await owner.panel.getByRole('button', { name: 'Save mine' }).click();
  await expect.poll(() => agent.call('task_get', { task })).toMatch(/another\/field[^]*Progress, by the owner\n```\nMine/);
});

test('a choice stays shown while the server has yet to answer it', async ({ page, owner, agent }) => {
  await owner.visit(`${withPanel}&tab=details`);
  const size = owner.panel.getByRole('combobox', { name: 'Size' });
  const held: Route[] = [];
  await page.route(`**/tasks/${task}`, (route) => (route.request().method() === 'PATCH' ? held.push(route) : route.continue()));
  await size.selectOption('L');
  await agent.call('task_update', { task, branch: 'meanwhile' });
  await expect(owner.field('branch')).toHaveText('meanwhile');
  await expect(size).toHaveValue('L');

  await held[0]?.abort();
  await expect(size).toHaveValue('');
});

test('a refused edit comes back with the reason and the text', async ({ owner }) => {
  await owner.visit(`${withPanel}&tab=details`);
  const editor = await owner.type('tracker_url', 'javascript:alert(1)');
  await editor.press('Enter');
  await expect(owner.field('tracker_url').getByRole('alert')).toContainText('must be an http:// or https:// address');
  await expect(editor).toHaveValue('javascript:alert(1)');
});

test('typed text survives updates, a closed panel and a reload', async ({ page, owner, agent }) => {
  await owner.visit(withPanel);
  const editor = await owner.type('description', 'Half a tho');
  await agent.call('report_add', { task, body: 'Meanwhile', next_step: 'Something else' });
  await expect(owner.field('next_step')).toHaveText('Something else');
  await page.keyboard.type('ught');

  await owner.panel.getByRole('button', { name: 'Close' }).click();
  await owner.card(task).click();
  await page.reload();
  await expect(editor).toHaveValue('Half a thought');

  await editor.press('Escape');
  await expect(owner.panel).toBeVisible();
  await expect(owner.field('description')).toHaveText('Add…');
});

test('Enter while composing Japanese submits nothing', async ({ page, context, owner }) => {
  await owner.visit(withPanel);
  const editor = await owner.type('next_step', '');
  const browser = await context.newCDPSession(page);
  await browser.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await browser.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await browser.send('Input.insertText', { text: '日本' });
  await expect(editor).toHaveValue('日本');
});

test('a stale next step is confirmed only on purpose', async ({ owner, agent }) => {
  await agent.call('task_update', { task, next_step: 'Card form' });
  await agent.call('task_set_stage', { task, stage: 'review' });
  await owner.visit(withPanel);

  await (await owner.type('next_step', 'Card form')).press('Enter');
  await (await owner.type('waiting_on', 'QA')).press('Enter');
  await expect.poll(() => agent.call('task_get', { task })).toMatch(/waiting on: QA\n- next step: Card form \(stale\)/);

  await owner.panel.getByRole('button', { name: 'Still current' }).click();
  await expect(owner.card(task)).not.toContainText('stale');
});

test('reports, decisions and the timeline follow the agent', async ({ owner, agent }) => {
  await owner.visit(withPanel);
  await owner.openTab('Reports');
  await expect(owner.panel).toContainText('No reports yet');
  for (let n = 1; n <= 7; n++) {
    await agent.call('report_add', { task, body: `changed · S · step ${n}`, session: 'Cart' });
    await expect(owner.panel.getByRole('article'), 'none that was shown is taken away').toHaveCount(n);
  }
  await expect(owner.panel.getByRole('article').first()).toContainText(/Cart \(agent\).*step 7/);
  await owner.page.reload();
  await expect(owner.panel.getByRole('article')).toHaveCount(5);
  await owner.panel.getByRole('button', { name: 'Show older' }).click();
  await expect(owner.panel.getByRole('article')).toHaveCount(7);

  await owner.openTab('Decisions');
  await owner.panel.getByRole('button', { name: 'Record a decision' }).click();
  await owner.dialog.getByRole('textbox').fill('Cards only');
  await owner.dialog.getByRole('button', { name: 'Record' }).click();
  await expect(owner.panel.getByRole('article')).toContainText('Cards only');
  expect(await agent.call('decision_list', { project: 'acme-shop' })).toContain('recorded by the owner');
  await agent.call('decision_add', { project: 'acme-shop', text: 'Cash too', supersedes: 1 });
  await expect(owner.panel).toContainText('No decisions yet');

  await owner.openTab('Timeline');
  await agent.call('task_set_stage', { task, stage: 'live' });
  await expect(owner.panel.getByRole('listitem').first()).toContainText('An agent moved it from Plan to Live');
});

test('the owner binds and unbinds a session, and the history keeps it', async ({ owner }) => {
  await owner.visit(withPanel);
  await owner.panel.getByRole('button', { name: 'Bind…' }).click();
  await owner.dialog.getByRole('textbox').fill('Cart');
  await owner.dialog.getByRole('button', { name: 'Bind' }).click();
  await expect(owner.card(task)).toContainText('Cart');

  await owner.panel.getByRole('button', { name: 'Unbind' }).click();
  await owner.openTab('Details');
  await expect(owner.panel.getByRole('region', { name: 'Session history' })).toContainText(/Cart.*unbound just now/);
});

test('a save that is answered after its panel has closed clears its draft, or says why not', async ({ page, owner }) => {
  await owner.visit(`${withPanel}&tab=details`);
  await page.route(/expected_version/, async (route) => {
    await expect(owner.panel).toBeHidden();
    await route.continue();
  });
  const saveAndClose = async (field: string, text: string): Promise<void> => {
    await (await owner.type(field, text)).press('Enter');
    await owner.panel.getByRole('button', { name: 'Close' }).click();
  };

  await saveAndClose('tracker_ref', 'ENG-1');
  await expect(owner.card(task)).toContainText('ENG-1');
  await page.goBack();
  await expect(owner.field('tracker_ref')).toHaveText('ENG-1');

  await saveAndClose('tracker_url', 'bad');
  await expect(owner.notices).toContainText('Issue link was not saved');
  await page.goBack();
  await expect(owner.field('tracker_url').getByRole('textbox')).toHaveValue('bad');
});

test('arrow keys open the stage menu instead of moving the task through each stage', async ({ page, owner, agent }) => {
  await owner.visit(withPanel);
  await owner.panel.getByRole('combobox', { name: 'Stage' }).focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await expect(owner.card(task, 'review')).toBeVisible();
  expect(await agent.call('task_get', { task })).toContain('version: 2');
});
