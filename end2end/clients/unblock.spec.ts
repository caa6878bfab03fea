// The real clients, unblocked from the board.

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../support/fixtures.ts';
import { test } from './machine.ts';

test.use({ config: 'port = 0\nhold_codex_approvals = true' });

for (const client of ['claude', 'codex'] as const) {
  test(`${client}: a terminal held at a permission goes on when allowed from the board, and not when denied`, async ({ machine, owner, page, server }) => {
    const terminal = client === 'claude' ? machine.interactive('claude', '--permission-mode', 'manual') : machine.interactive('codex');
    const { session } = terminal;
    if (client === 'codex') {
      await terminal.shows(/Trust all/);
      terminal.press('2');
      terminal.press('Enter');
    }
    await terminal.shows(client === 'claude' ? /❯/ : /Ask Codex/);
    await terminal.type('Work');
    await session.hears();
    await owner.visit('/inbox');
    const row = page.locator('[data-holdup=permission]');
    const touch = (name: string) => {
      const command = `touch ${join(server.root, name)}`;
      return client === 'claude' ? session.uses('Bash', { command }) : session.uses('exec_command', { cmd: command, sandbox_permissions: 'require_escalated', justification: 'May I?' });
    };

    const allowed = touch('allowed');
    await expect(row).toContainText(`touch ${server.root}/allowed`);
    if (client === 'claude') await terminal.shows('Do you want to proceed');
    expect(existsSync(join(server.root, 'allowed'))).toBe(false);
    await row.getByRole('button', { name: 'Allow once' }).click();
    await allowed;
    expect(existsSync(join(server.root, 'allowed'))).toBe(true);

    const denied = touch('denied');
    await expect(row).toContainText('/denied');
    await row.getByRole('button', { name: 'Deny…' }).click();
    await row.getByRole('textbox').fill('Leave that folder alone');
    await page.keyboard.press('Control+Enter');
    expect(await denied).toContain('Leave that folder alone');
    expect(existsSync(join(server.root, 'denied'))).toBe(false);

    if (client === 'claude') {
      const inTerminal = touch('third');
      await expect(row).toContainText('/third');
      await terminal.shows(/third[^]*Do you want to proceed/);
      await expect(row.getByRole('button', { name: 'Allow once' })).toBeEnabled();
      terminal.press('Enter');
      await inTerminal;
      await expect(row).toBeHidden();

      const options = ['Red', 'Blue'].map((label) => ({ label, description: 'A colour' }));
      const answered = session.uses('AskUserQuestion', { questions: [{ question: 'Which colour?', header: 'Colour', options, multiSelect: false }] });
      await page.locator('[data-holdup=question]').getByRole('button', { name: 'Reply…' }).click();
      await page.getByRole('textbox').fill('Blue, as the logo');
      await page.keyboard.press('Control+Enter');
      expect(await answered).toContain('Blue, as the logo');
    }

    await session.says('Shall I ship it?');
    const finished = page.locator('[data-holdup=finished]');
    await expect(finished).toContainText('Shall I ship it?');
    await finished.getByRole('button', { name: 'Reply…' }).click();
    await finished.getByRole('textbox').fill('Ship it today');
    await page.keyboard.press('Control+Enter');
    expect(await session.hears()).toContain('Ship it today');
    await expect(finished).toBeHidden();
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
