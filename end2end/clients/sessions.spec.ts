// The real clients on the board. No script here passes `session` or `hook_session`.

import { execFileSync } from 'node:child_process';
import { expect, type Owner } from '../support/fixtures.ts';
import { type Session, test } from './machine.ts';

const count = (text: string, part: string): number => text.split(part).length - 1;

async function takeTask(agent: Session, number: number): Promise<string> {
  const task = `acme-shop-${number}`;
  await agent.calls('project_upsert', { slug: 'acme-shop' });
  expect(await agent.calls('task_create', { project: 'acme-shop', title: `Task ${number}`, size: 'S' })).toContain(task);
  await agent.calls('task_set_stage', { task, stage: 'dev' });
  return task;
}

async function comment(owner: Owner, task: string, text: string): Promise<void> {
  await owner.card(task).click();
  await expect(owner.panel.locator('.top')).toContainText(task);
  await owner.write(text);
}

for (const client of ['claude', 'codex'] as const) {
  test(`${client}: two agents in one repository work their tasks, and each hears only its own comments`, async ({ machine, owner }) => {
    const first = machine.headless(client);
    expect(await first.session.hears()).toContain('relaybay is the board');
    const firstTask = await takeTask(first.session, 1);
    const second = machine.headless(client);
    const secondTask = await takeTask(second.session, 2);

    await owner.visit('/p/acme-shop');
    await expect(owner.card(firstTask, 'dev').locator('[data-status=working]')).toContainText('acme-shop');
    await expect(owner.card(secondTask, 'dev').locator('[data-status=working]')).toContainText('acme-shop 2');
    await comment(owner, secondTask, 'Only for the second');
    await comment(owner, firstTask, 'Only for the first');

    const heard = await first.session.calls('task_list');
    expect([count(heard, 'Only for the first'), count(heard, 'Only for the second')]).toEqual([1, 0]);
    await expect(owner.conversation).toContainText('delivered to acme-shop');
    const later = await first.session.calls('comment_add', { in_reply_to: 2, body: 'Heard by the first' });
    expect(count(later, 'Only for the first')).toBe(1);
    await expect(owner.conversation).toContainText(/read by acme-shop.*Heard by the first/s);

    // The second tries to finish without having heard its comment, and is sent back.
    await second.session.says('Done');
    const sentBack = await second.session.hears();
    expect(sentBack).toContain('Only for the second');
    expect(sentBack).not.toContain('Only for the first');
    await second.session.calls('comment_ack', { task: secondTask });

    for (const { session, exited } of [first, second]) {
      await session.says('Done');
      expect(await exited).toBe(0);
    }
    await expect(owner.page.locator('.card .status')).toHaveCount(0);
  });
}

test('claude: a comment wakes an idle terminal, which keeps its own task over /clear', async ({ machine, owner, server }) => {
  const terminals = [1, 2].map(() => machine.interactive('claude', '--permission-mode', 'manual'));
  for (const [index, terminal] of terminals.entries()) {
    await terminal.shows('❯');
    await terminal.type('Take a task');
    await takeTask(terminal.session, index + 1);
    await terminal.session.says('Taken');
  }
  const [cleared, other] = terminals as [(typeof terminals)[0], (typeof terminals)[0]];
  await owner.visit('/p/acme-shop?task=acme-shop-2');
  await expect(owner.panel).toContainText('is idle. A comment wakes it');

  await cleared.shows('Taken');
  await cleared.type('/clear');
  await expect(owner.card('acme-shop-1')).toContainText('started (clear)');
  await comment(owner, 'acme-shop-1', 'After the clear');
  await comment(owner, 'acme-shop-2', 'Wake up');

  const woken = await other.session.hears();
  expect([count(woken, 'Wake up'), count(woken, 'After the clear')]).toEqual([1, 0]);
  const resumed = await cleared.session.hears();
  expect([count(resumed, 'Wake up'), count(resumed, 'After the clear')]).toEqual([0, 1]);
  expect(resumed).toContain('Your task: acme-shop-1');
  expect(resumed).not.toContain('Take a task');

  await other.session.calls('comment_ack', { task: 'acme-shop-2' });
  await other.session.says('Awake');
  await owner.visit('/agents');
  await expect(owner.page.getByText('main · tmux %0')).toHaveCount(2);

  // With no word from it, as after a crash.
  const pid = execFileSync('tmux', ['-S', `${server.root}/tmux-2`, 'display', '-p', '#{pane_pid}'], { encoding: 'utf8' });
  process.kill(Number(pid), 'SIGKILL');
  await expect(owner.page.getByRole('region', { name: 'Ended' }).getByRole('article')).toHaveCount(1);
});

test('codex: once the owner trusts the hooks, a comment wakes an idle terminal', async ({ machine, owner }) => {
  const terminal = machine.interactive('codex');
  await terminal.shows(/Trust all/);
  terminal.press('2');
  terminal.press('Enter');
  await terminal.shows(/Ask Codex/);
  await terminal.type('Take a task');
  const task = await takeTask(terminal.session, 1);
  await terminal.session.says('Taken');

  await owner.visit(`/p/acme-shop?task=${task}`);
  await expect(owner.panel).toContainText('is idle. A comment wakes it');
  await owner.write('Wake up');
  const woken = await terminal.session.hears();
  expect([count(woken, 'There are new messages for you'), count(woken, 'Wake up')]).toEqual([1, 1]);
});
