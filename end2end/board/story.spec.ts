// One task from its plan to done, between an MCP client, recorded hooks and the owner's keyboard.

import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, SCREENSHOT, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

const task = 'acme-shop-1';

test('plan, accept, steps, review, reject, fix, accept, done', async ({ page, context, owner, agent, server }) => {
  const hooks = new Hooks(server, 'h1');
  const call = (tool: string, args: object): Promise<string> => agent.call(tool, { task, hook_session: hooks.id, ...args });
  hooks.send('SessionStart');
  await owner.visit('/inbox');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  const board = await context.newPage();
  await board.goto(`${server.url}/p/acme-shop`);
  const card = board.locator('.card');

  await test.step('the owner accepts the plan from its row', async () => {
    await call('plan_set', { steps: [{ title: 'Card form' }, { title: 'Cart badge' }] });
    hooks.send('Stop');
    await expect(page.getByRole('heading', { name: 'An agent is held up' })).toBeVisible();
    await expect(owner.row(task)).toContainText('1. Card form · 2. Cart badge');
    await expect(page).toHaveTitle('(1) Inbox · relaybay');
    await expect(card).toContainText('Accept the plan');

    await page.keyboard.press('a');
    await expect(owner.row(task)).toBeHidden();
    expect(hooks.send('UserPromptSubmit')).toContain("Plan accepted — continue with step 1 'Card form'");
    await call('comment_ack', {});
  });

  await test.step('the agent works through it', async () => {
    expect(await call('task_set_stage', { stage: 'dev' })).not.toMatch(/Warning|Hint/);
    await call('plan_step_update', { step: 1, status: 'in_progress' });
    hooks.send('PostToolUse.TaskCreate');
    expect(hooks.send('PostToolUse.TaskUpdate')).toContain("(accepted): step 1/2 'Card form' Now doing: Card form");
    await expect(card).toContainText(/Plan 0\/2.*Now: Card form.*Now doing: Card form/);

    await call('plan_step_update', { step: 1, status: 'done', conformance: 'as planned' });
    await call('plan_step_update', { step: 2, status: 'done', conformance: 'deviation: counts lines' });
    await expect(card).toContainText(/Plan 2\/2.*1 deviation/);
  });

  await test.step('the owner accepts one review step and rejects the other', async () => {
    const path = join(server.env.TMPDIR, 'code-screen.png');
    copyFileSync(SCREENSHOT, path);
    await call('review_steps_set', { steps: [{ title: 'Sign in with 2FA', details: '**What:** the code screen.' }, { title: 'Cart badge' }] });
    await call('attach_file', { path, step: 1, caption: 'Code screen' });
    await call('task_set_stage', { stage: 'review', waiting_on: 'owner' });
    await expect(owner.row(task)).toContainText('Review 0/2');

    await page.keyboard.press('Enter');
    await expect(owner.panel.getByRole('img', { name: 'Code screen' })).toHaveJSProperty('naturalWidth', 640);
    await page.keyboard.press('v');
    await expect(owner.dialog.getByRole('img')).toHaveJSProperty('naturalWidth', 640);
    await page.keyboard.press('Escape');
    await expect(owner.dialog).toBeHidden();

    await page.keyboard.press('a');
    await expect(owner.step(1)).toContainText('Accepted');
    await page.keyboard.press('r');
    await owner.step(2).getByRole('textbox').fill('the badge shows 1');
    await page.keyboard.press('Control+Enter');
    await expect(card).toContainText('Review: 1 rejected');
    await expect(owner.row(task)).toBeHidden();
  });

  await test.step('the agent hears it, fixes it and reopens the step', async () => {
    const heard = hooks.send('PreToolUse');
    expect(heard).toContain("Step 1 'Sign in with 2FA' accepted — continue with step 2");
    expect(heard).toContain("Step 2 'Cart badge' rejected: the badge shows 1");
    await call('comment_ack', {});
    await call('report_add', { body: 'verified · S · the badge counts items', progress: 'All of it' });
    await call('review_step_update', { step: 2, status: 'open' });
    await expect(owner.row(task)).toContainText('the badge counts items');
  });

  await test.step('the owner accepts it and closes the task', async () => {
    await expect(owner.step(2).getByRole('button', { name: 'Accept' })).toBeVisible();
    await page.keyboard.press('a');
    await expect(owner.panel.getByRole('button', { name: 'Move to Test' })).toBeVisible();
    await owner.panel.getByRole('button', { name: 'Move to Done' }).click();
    await expect(board.locator('[data-stage=done] .card')).toBeVisible();
    expect(hooks.send('PreToolUse')).toContain('all steps are accepted');

    await page.keyboard.press('Escape');
    await expect(page.getByText('Nothing needs you')).toBeVisible();
    await expect(page).toHaveTitle('Inbox · relaybay');
  });
});
