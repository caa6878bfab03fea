// Handoffs on the board, with a shell script for a client.

import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../support/agent.ts';
import { expect, shopTest as test } from '../support/fixtures.ts';
import type { Server } from '../support/server.ts';

const says = (text: string): string => `echo '${JSON.stringify({ type: 'item.completed', item: { type: 'agent_message', text } })}'`;
const until = (file: string): string => `while [ ! -e ~/${file} ]; do sleep 0.02; done`;

async function prepare(server: Server, agent: Agent, ...script: string[]): Promise<void> {
  const repo = join(server.root, 'shop');
  mkdirSync(repo);
  for (const args of ['init -q', '-c user.name=t -c user.email=t@example.com commit -q --allow-empty -m first']) {
    execFileSync('git', args.split(' '), { cwd: repo, env: server.env });
  }
  writeFileSync(join(server.env.PATH, 'codex'), ['#!/bin/sh', 'PATH=/usr/bin:/bin', ...script].join('\n'), { mode: 0o755 });
  await agent.call('project_upsert', { slug: 'acme-shop', repo_path: repo });
}

test('a task is handed off, its log streams, and its result, files and worktree show', async ({ owner, page, server, agent }) => {
  const usage = JSON.stringify({ type: 'turn.completed', usage: { input_tokens: 1200, output_tokens: 34 } });
  await prepare(server, agent, says('Reading'), until('go'), 'echo a > .env.local', says('**All** <i>done</i>'), `echo '${usage}'`);
  await owner.visit('/p/acme-shop?task=acme-shop-1');
  await owner.panel.getByRole('button', { name: 'Hand off' }).click();
  await expect(owner.dialog.getByLabel('What to do')).toHaveValue('Checkout page');
  await owner.dialog.getByLabel('in a git worktree').check();
  await owner.dialog.getByRole('button', { name: 'Hand off' }).click();

  const panel = page.getByRole('complementary', { name: 'Handoff' });
  await expect(panel.getByRole('region', { name: 'Log' })).toContainText('Reading');
  await expect(panel.locator('.tag').first()).toHaveText('Running');
  writeFileSync(join(server.root, 'go'), '');
  await expect(panel.getByRole('region', { name: 'Result' }).locator('strong')).toHaveText('All');
  await expect(panel.locator('.run-log')).toHaveText('Reading\n**All** <i>done</i>');
  await expect(panel).toContainText(/1200 tokens in, 34 out.*\.env\.localforbidden.*merge handoff\/h_/s);
  await panel.getByRole('button', { name: 'Remove the worktree' }).click();
  await expect(panel.getByRole('alert')).toContainText('uncommitted work');

  await page.getByRole('link', { name: 'Acme Shop' }).click();
  await expect(owner.card('acme-shop-1')).toContainText(/Codex patch.*Completed.*Out of scope/);
  await page.getByRole('link', { name: 'Inbox 1' }).click();
  await page.getByRole('button', { name: 'Mark as seen' }).click();
  await expect(page.getByText('Nothing needs you')).toBeVisible();
});

test('a run that needs the owner waits in the Inbox, and is allowed, cancelled and retried', async ({ owner, page, server, agent, context }) => {
  await prepare(server, agent, until('go'));
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await owner.visit('/inbox');
  await agent.call('create_quick_handoff', { target_agent: 'codex', task: 'Fix the cart', board_task: 'acme-shop-1', auto_spawn: true });
  const row = page.locator('.handoff-row');
  await expect(row).toContainText(/Asks to run.*its folder is not known/s);
  await row.getByRole('button', { name: 'Allow the run' }).click();
  await expect(row).toBeHidden();

  await page.getByRole('link', { name: 'Handoffs' }).click();
  await expect(row).toContainText('Running');
  await row.getByRole('link', { name: 'Fix the cart' }).click();
  await page.getByRole('button', { name: 'Copy the command' }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^codex exec --model gpt-5.5/);
  await page.getByRole('button', { name: 'Cancel it' }).click();
  await expect(row).toContainText('Cancelled');
  writeFileSync(join(server.root, 'go'), '');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect(row).toHaveText([/Completed/, /Cancelled/]);
  await expect(page.getByRole('region', { name: 'Audit trail' })).toContainText('spawn completed');
  await page.getByLabel('Status').selectOption('Cancelled');
  await expect(row).toHaveCount(1);
});
