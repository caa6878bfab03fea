// The real clients, unblocked from the board.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Owner } from '../support/fixtures.ts';
import { type Client, type Machine, type Session, type Terminal, test } from './machine.ts';

/** A terminal whose agent is at work, with the Inbox open. */
async function start(machine: Machine, owner: Owner, client: Client, mode = 'manual'): Promise<Terminal> {
  const terminal = client === 'claude' ? machine.interactive('claude', '--permission-mode', mode) : machine.interactive('codex');
  if (client === 'codex') {
    await terminal.shows(/Trust all/);
    terminal.press('2');
    terminal.press('Enter');
  }
  await terminal.shows(/❯|Ask Codex/);
  await terminal.type('Work');
  await terminal.session.hears();
  await owner.visit('/inbox');
  return terminal;
}

/** A call for which the client asks permission. */
function touch(session: Session, client: Client, file: string): Promise<string> {
  const command = `touch ${file}`;
  return client === 'claude' ? session.uses('Bash', { command }) : session.uses('exec_command', { cmd: command, sandbox_permissions: 'require_escalated', justification: 'May I?' });
}

const row = (owner: Owner, kind: string) => owner.page.locator(`[data-holdup=${kind}]`);

async function write(owner: Owner, kind: string, button: string, text: string): Promise<void> {
  await row(owner, kind).getByRole('button', { name: button }).click();
  await row(owner, kind).getByRole('textbox').fill(text);
  await owner.page.keyboard.press('Control+Enter');
}

test('claude: questions and plans are answered from the board', async ({ machine, owner }) => {
  const { session } = await start(machine, owner, 'claude', 'plan');
  const options = ['Red', 'Blue'].map((label) => ({ label, description: 'A colour' }));
  const answered = session.uses('AskUserQuestion', { questions: [{ question: 'Which colour?', header: 'Colour', options, multiSelect: false }] });
  await expect(row(owner, 'question')).toContainText('Which colour?');
  await write(owner, 'question', 'Reply…', 'Blue, as the logo');
  expect(await answered).toContain('Blue, as the logo');

  const [file_path] = /\/[^\s"]*\/plans\/[\w-]+\.md/.exec(await answered) ?? [];
  await session.uses('Write', { file_path, content: 'Paint it all' });
  const planned = session.uses('ExitPlanMode', {});
  await expect(row(owner, 'plan')).toContainText('Paint it all');
  await write(owner, 'plan', 'Reply…', 'Only the header');
  expect(await planned).toContain('Only the header');
});

for (const [client, prompt] of [['claude', 'Do you want to proceed'], ['codex', 'Would you like to run']] as const) {
  test(`${client}: by default its own prompt shows, and an answer there clears the Inbox`, async ({ machine, owner, server }) => {
    const [terminal, file] = [await start(machine, owner, client), join(server.root, 'made')];
    const ran = touch(terminal.session, client, file);
    await expect(row(owner, 'permission')).toContainText(file);
    await terminal.shows(prompt);
    // A prompt takes no key in its first moments.
    await expect(() => {
      terminal.press('Enter');
      expect(existsSync(file)).toBe(true);
    }).toPass();
    await ran;
    await expect(row(owner, 'permission')).toBeHidden();
  });
}

for (const client of ['claude', 'codex'] as const) {
  test.describe(() => {
    test.use({ config: 'port = 0\nhold_codex_approvals = true' });

    test(`${client}: held at a permission, it goes on when allowed from the board, and not when denied`, async ({ machine, owner, server }) => {
      const { session } = await start(machine, owner, client);
      const [first, second] = [join(server.root, 'allowed'), join(server.root, 'denied')];
      const allowed = touch(session, client, first);
      await expect(row(owner, 'permission')).toContainText(`touch ${first}`);
      expect(existsSync(first)).toBe(false);
      await owner.page.getByRole('button', { name: 'Allow once' }).click();
      await allowed;
      expect(existsSync(first)).toBe(true);

      const denied = touch(session, client, second);
      await expect(row(owner, 'permission')).toContainText(second);
      await write(owner, 'permission', 'Deny…', 'Leave that folder alone');
      expect(await denied).toContain('Leave that folder alone');
      expect(existsSync(second)).toBe(false);

      await session.says('Shall I ship it?');
      await expect(row(owner, 'finished')).toContainText('Shall I ship it?');
      await write(owner, 'finished', 'Reply…', 'Ship it today');
      expect(await session.hears()).toContain('Ship it today');
    });
  });

  test(`${client}: a comment on a line of the diff is in the model's next request`, async ({ machine, owner }) => {
    const { session } = machine.headless(client);
    await session.calls('project_upsert', { slug: 'acme-shop', repo_path: machine.repo });
    await session.calls('task_create', { project: 'acme-shop', title: 'Cart' });
    expect(await session.calls('task_claim')).toContain('Claimed **acme-shop-1**');
    writeFileSync(join(machine.repo, 'cart.ts'), 'const a = 1;\nconst total = 0.1 + 0.2;\n');

    await owner.visit('/t/acme-shop-1?tab=changes');
    await owner.page.getByRole('button', { name: 'Comment on line 2' }).click();
    await owner.page.getByLabel('Comment on this line').fill('Use cents');
    await owner.page.keyboard.press('Control+Enter');
    await expect(owner.page.getByLabel('Comment on this line')).toBeHidden();
    expect(await session.calls('task_list')).toContain('On `cart.ts`, line 2: Use cents');
  });
}
