// Docs & rules: documents, decisions, notes, blocks, the rules, and search.

import type { Agent } from '../support/agent.ts';
import { expect, shopTest as test } from '../support/fixtures.ts';
import { Hooks } from '../support/hooks.ts';

const DOCS = '/p/acme-shop/docs';
const SPEC = '# Spec\n\n## Cart\n\nKept a week\n\n## Payment\n\nCards only';
const project = 'acme-shop';

const write = (agent: Agent, base_version: number, body: string, section?: string) =>
  agent.call('doc_update', { project, doc: 'spec', base_version, body, section, reason: `Edit ${base_version + 1}` });

test('a document is written with a preview, read by its outline, and follows an agent live', async ({ owner, page, agent }) => {
  await owner.visit('/p/acme-shop');
  await page.getByRole('link', { name: 'Docs & rules' }).click();
  await page.getByRole('link', { name: 'New document' }).click();
  await page.getByLabel('Name').fill('Spec');
  const text = `# Spec\n\n<img src=x onerror=alert(1)>\n\n> ## Quoted\n\n${'Filler\n\n'.repeat(80)}## Payment\n\nCards only`;
  await page.getByLabel('Text').fill(text);
  await expect(page.getByRole('region', { name: 'Preview' })).toContainText('<img src=x');
  await page.reload();
  await expect(page.getByLabel('Text')).toHaveValue(text);
  await page.getByLabel('Text').press('Control+Enter');

  const outline = page.getByRole('navigation', { name: 'Outline' }).getByRole('button');
  await expect(outline).toHaveText(['Spec', 'Payment']);
  await expect(page.getByText('Cards only')).not.toBeInViewport();
  await outline.last().click();
  await expect(page.getByText('Cards only')).toBeInViewport();
  await write(agent, 1, 'Cards and cash', 'payment');
  await expect(page.getByText('Cards and cash')).toBeInViewport();
});

test("a save that meets a newer version loses nobody's text", async ({ owner, page, agent }) => {
  await write(agent, 0, SPEC);
  await owner.visit(`${DOCS}?doc=spec&view=edit`);
  const [text, save] = [page.getByLabel('Text'), page.getByRole('button', { name: 'Save' })];
  await text.fill(SPEC.replace('a week', 'a month'));
  await write(agent, 1, 'Cards and cash', 'payment');
  await save.click();
  await expect(page.getByRole('alert')).toContainText('merged into your text');
  await expect(text).toHaveValue(/a month.*and cash/s);

  await write(agent, 2, 'Kept a year', 'cart');
  await text.press('Control+Enter');
  await expect(text).toHaveValue(/<<<<<<< yours\nKept a month\n=======\nKept a year\n>>>>>>> theirs/);
  await text.press('Control+Enter');
  await expect(page.getByText('still holds both sides')).toBeVisible();
  await text.fill((await text.inputValue()).replace(/<<<.*theirs/s, 'Kept a month or a year'));
  await text.press('Control+Enter');
  await expect(page.getByText('version 4 ·')).toBeVisible();
  expect(await agent.call('doc_get', { project, doc: 'spec' })).toMatch(/a month or a year.*Cards and cash/s);
});

test('history shows what each version changed, and restores one as a new version', async ({ owner, page, agent }) => {
  await write(agent, 0, SPEC);
  await write(agent, 1, 'Cash only', 'payment');
  await owner.visit(`${DOCS}?doc=spec`);
  await page.getByRole('link', { name: 'History' }).click();
  const changed = (version: number) => page.getByRole('article', { name: `Version ${version}` }).locator('.diff :is([data-tone=ok], [data-tone=bad])');
  await expect(changed(2)).toHaveText(['-Cards only', '+Cash only']);
  await page.getByRole('button', { name: 'Restore' }).click();
  await expect(changed(3)).toHaveText(['-Cash only', '+Cards only']);
  await page.getByRole('article', { name: 'Version 1' }).getByRole('button', { name: 'Changes since' }).click();
  await expect(page.getByText('The texts are the same')).toBeVisible();
});

test('what is superseded is folded away, and a note that is due is marked', async ({ owner, page, agent }) => {
  await agent.call('decision_add', { project, text: 'Use SMS' });
  await owner.visit(`${DOCS}?tab=decisions`);
  await page.getByRole('button', { name: 'Supersede' }).click();
  await owner.dialog.getByLabel('What was decided').fill('Use an app');
  await page.keyboard.press('Control+Enter');
  await expect(page.locator('article')).toHaveText([/Use an app/]);
  await page.locator('summary').click();
  await expect(page.locator('details article')).toHaveText([/Superseded by #2.*Use SMS/]);

  const note = { scope: 'project', project, kind: 'reference', body: 'Text' };
  await agent.call('memory_add', { ...note, title: 'Old' });
  await agent.call('memory_add', { ...note, title: 'Sandbox', op: 'supersede', target: 1, review_at: '2020-01-01' });
  await page.getByRole('link', { name: 'Notes' }).click();
  await expect(page.locator('article')).toHaveText([/Sandbox.*Due for review/]);
  await page.getByRole('button', { name: 'Edit' }).click();
  await owner.dialog.getByLabel('Review on').fill('2099-01-01');
  await agent.call('memory_update', { id: 2, base_version: 1, title: 'Payment sandbox', body: 'Newer text' });
  await page.keyboard.press('Control+Enter');
  await expect(owner.dialog.getByLabel('Text')).toHaveValue('Newer text\n');
  await page.keyboard.press('Control+Enter');
  await expect(page.locator('article')).toHaveText([/Payment sandbox.*Newer text.*2099-01-01/s]);
  await expect(page.locator('article')).not.toContainText('Due');

  await page.getByRole('button', { name: 'Add a note' }).click();
  await owner.dialog.getByLabel('Title').fill('Be brief');
  await owner.dialog.getByRole('combobox', { name: 'Scope' }).selectOption('global');
  await owner.dialog.getByLabel('Text').fill('Always');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('article', { name: 'Be brief' })).toContainText('global scope');
  await page.locator('summary').click();
  await expect(page.locator('details article')).toHaveText([/Old.*Superseded by #2/]);
});

test("the owner's block reaches a starting session, and agents change it only once the switch is off", async ({ owner, page, agent, server }) => {
  await owner.visit(`${DOCS}?tab=blocks`);
  await page.getByRole('button', { name: 'Add a global block' }).click();
  await owner.dialog.getByLabel('Label').fill('tools');
  await owner.dialog.getByLabel('Limit').fill('5');
  await owner.dialog.getByLabel('Text').fill('Use pnpm');
  await expect(owner.dialog.getByRole('status')).toHaveText('8 of 5 characters');
  await page.keyboard.press('Control+Enter');
  await expect(owner.dialog.getByRole('alert')).toContainText('limit is 5');
  await owner.dialog.getByLabel('Limit').fill('50');
  await page.keyboard.press('Control+Enter');

  const block = page.getByRole('article', { name: 'tools' });
  await expect(block).toContainText('8 / 50');
  expect(new Hooks(server, 'h1').send('SessionStart')).toContain('Use pnpm');
  await expect(agent.call('block_set', { label: 'tools', base_version: 1, body: 'Use npm' })).rejects.toThrow('Only the owner');
  await block.getByRole('switch').click();
  await expect(block.getByRole('switch')).not.toBeChecked();
  await agent.call('block_set', { label: 'tools', base_version: 2, body: 'Use npm' });
  await expect(block).toContainText('7 / 50');
  await block.getByRole('button', { name: 'Delete…' }).click();
  await block.getByRole('button', { name: 'Delete it' }).click();
  await expect(block).toBeHidden();
});

test('a broken override is refused with its key, and a good one changes the rules in force', async ({ owner, page }) => {
  await owner.visit(`${DOCS}?tab=rules`);
  await page.getByRole('button', { name: 'Edit the override' }).click();
  const text = page.getByLabel('Override, as JSON');
  await text.fill('{ "guidence": "Lint first." }');
  await text.press('Control+Enter');
  await expect(page.getByRole('alert')).toContainText('guidence');
  await text.fill('{ "guidance": "Lint first." }');
  await text.press('Control+Enter');
  await expect(page.getByRole('region', { name: 'Rules in force' })).toContainText('Lint first.');
});

test('a search leads to what it found', async ({ owner, page, agent }) => {
  await write(agent, 0, SPEC);
  await agent.call('memory_add', { scope: 'global', kind: 'user', title: 'Test cards', body: 'They end in 42' });
  await owner.visit(`${DOCS}?tab=rules`);
  const hits = page.getByRole('region', { name: 'Search results' }).getByRole('link');
  await page.getByRole('searchbox').pressSequentially('card');
  await expect(hits).toHaveText([/Test cards/, /Spec.*Cards only/]);
  await hits.last().click();
  await expect(page.getByRole('heading', { name: 'Payment' })).toBeVisible();
  await page.getByRole('searchbox').fill('42');
  await hits.click();
  await expect(page.getByRole('article', { name: 'Test cards' })).toBeVisible();
});
