import { readFileSync } from 'node:fs';
import { expect, SCREENSHOT, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

const task = 'acme-shop-1';
const steps = (...titles: string[]): Record<string, unknown> => ({ task, steps: titles.map((title) => ({ title })) });

test('the Plan tab asks for changes, accepts, and shows who did and the history', async ({ page, owner, agent }) => {
  await owner.visit(`/p/acme-shop?task=${task}&tab=plan`);
  await expect(owner.panel).toContainText('CLAUDE_CODE_ENABLE_TODO_TOOLS');
  await agent.call('plan_set', { ...steps('Table', 'Page'), reason: 'from PLAN.md', session: 'Author' });
  await owner.panel.getByRole('button', { name: 'Ask for changes…' }).click();
  await page.keyboard.type('Skip the page');
  await page.keyboard.press('Control+Enter');
  await expect(owner.conversation).toContainText('Plan not accepted');
  await expect(owner.panel).toContainText('Changes asked for');

  await agent.call('plan_set', { ...steps('Table'), session: 'Author' });
  await agent.call('plan_accept', { task, session: 'Coordinator' });
  await expect(owner.panel).toContainText('by Coordinator (agent)');
  await expect(page.getByRole('region', { name: 'Plan history' })).toContainText(/from PLAN.md.*1. Table · 2. Page/);
});

test('a small task with no plan shows the todo of its agent', async ({ owner, agent, server }) => {
  const hooks = new Hooks(server, 'h1');
  hooks.send('PostToolUse.TaskCreate');
  await agent.call('task_update', { task, size: 'S', stage: 'dev', hook_session: hooks.id });
  await owner.visit(`/p/acme-shop?task=${task}&tab=plan`);
  await expect(owner.panel).toContainText("Agent's plan, not accepted");
  hooks.send('PostToolUse.TaskUpdate');
  await expect(owner.panel).toContainText('Now doing: Card form');
});

for (const [tab, tool, accepted] of [['plan', 'plan_set', 'by You'], ['review', 'review_steps_set', 'Every step is accepted']] as const) {
  test(`a ${tab} that the agent changes under the owner's eyes is not accepted by the key meant for the old one`, async ({ page, owner, agent }) => {
    await agent.call(tool, steps('Harmless'));
    await owner.visit(`/p/acme-shop?task=${task}&tab=${tab}`);
    await expect(owner.panel).toContainText('Harmless');
    await agent.call(tool, steps('Drop the database'));
    await expect(owner.panel.getByRole('status')).toContainText('The agent has just changed');

    await page.keyboard.press('a');
    await expect(owner.notices).toContainText('since you loaded it');
    await page.keyboard.press('a');
    await expect(owner.panel).toContainText(accepted);
  });
}

test('steps are walked and commented on by keyboard, and Accept all takes the rest', async ({ page, owner, agent }) => {
  await agent.call('review_steps_set', steps('A', 'B', 'C'));
  await owner.visit(`/p/acme-shop?task=${task}&tab=review`);
  await expect(owner.step(1)).toHaveClass(/selected/);
  await page.keyboard.press('j');
  await page.keyboard.press('m');
  await owner.step(2).getByRole('textbox').fill('Where is it?');
  await page.keyboard.press('Control+Enter');
  await expect(owner.conversation).toContainText("On step 2 'B': Where is it?");

  await owner.panel.getByRole('button', { name: 'Accept all' }).click();
  await expect(owner.card(task)).toContainText('Review 3/3');
  await expect(owner.panel).toContainText('Every step is accepted');
  await page.keyboard.press('n');
  await expect(owner.card(task, 'test')).toBeVisible();
});

test('a pasted image goes to the open step, where the agent can find it', async ({ page, context, owner, agent }) => {
  await agent.call('review_steps_set', steps('A'));
  await owner.visit(`/p/acme-shop?task=${task}&tab=review`);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(async (bytes) => {
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) })]);
  }, [...readFileSync(SCREENSHOT)]);
  await expect(owner.step(1)).toHaveClass(/selected/);
  await page.keyboard.press('Control+v');

  await owner.step(1).getByRole('img').click();
  expect(await agent.call('review_get', { task })).toContain('relaybay://attachment/1');
  await owner.dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(owner.step(1).getByRole('img')).toHaveCount(0);
});

test('words that were meant for a step that the agent removes decide nothing', async ({ page, owner, agent }) => {
  await agent.call('review_steps_set', steps('One', 'Two'));
  await owner.visit(`/p/acme-shop?task=${task}&tab=review`);
  await owner.step(2).getByRole('button', { name: 'Two' }).click();
  await page.keyboard.press('r');
  await page.keyboard.type('the b');
  await agent.call('review_steps_set', steps('One'));
  await expect(owner.step(1)).toHaveClass(/selected/);
  await page.keyboard.type('adge is a mess');

  await agent.call('review_steps_set', steps('One', 'Two'));
  await owner.step(2).getByRole('button', { name: 'Two' }).click();
  await page.keyboard.press('r');
  await expect(owner.step(2).getByRole('textbox')).toHaveValue('the b');
  await expect(owner.card(task)).toContainText('Review 0/2');
});
