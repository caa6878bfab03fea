// Handoffs from one real client to the other, which the server runs.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '../support/fixtures.ts';
import { type Machine, test } from './machine.ts';

const LIVE = { environment: 'live', kind: 'live', access: [{ kind: 'kubectl', fields: { context: 'acme-live' } }] };

const idIn = (request: string): string => /handoff_id (h_\w+)/.exec(request)?.[1] ?? '';
const patch = (file: string): string => `apply_patch <<'E'\n*** Begin Patch\n*** Add File: ${file}\n+new\n*** End Patch\nE`;

function write(machine: Machine, file: string, text: string): void {
  mkdirSync(dirname(join(machine.repo, file)), { recursive: true });
  writeFileSync(join(machine.repo, file), text);
}

test('claude hands a patch to codex, hears the result, and the forbidden edit is flagged', async ({ machine, owner }) => {
  write(machine, '.gitignore', '.env\n');
  const run = machine.spawned();
  const claude = machine.headless('claude', '--allowed-tools', 'mcp__relaybay');
  await claude.session.calls('project_upsert', { slug: 'acme-shop', repo_path: machine.repo });
  await claude.session.calls('environment_propose', { project: 'acme-shop', change: LIVE, reason: 'The cluster' });
  await owner.visit('/inbox');
  await owner.page.getByRole('button', { name: 'Accept' }).click();
  await expect(owner.page.locator('[data-proposal]')).toBeHidden();
  await claude.session.calls('comment_ack', { comment_id: 1 });

  const answer = claude.session.calls('create_quick_handoff', { target_agent: 'codex', task: 'Add the cart', allowed_files: ['src/**'], auto_spawn: true });
  const handoff_id = idIn(await run.hears());
  expect(await run.calls('claim_handoff', { handoff_id })).toContain('Another agent wrote this task');
  // Nobody has trusted Codex's hooks.
  expect(await run.runs('codex', 'kubectl --context acme-live delete pod x')).toContain('rule kubectl-change');
  await run.runs('codex', patch('src/cart.ts'));
  await run.runs('codex', 'echo DEBUG=1 > .env');
  write(machine, 'owner.md', 'Written meanwhile');
  await run.calls('complete_handoff', { handoff_id, status: 'completed', summary: 'The cart is added' });
  await run.says('Bye');

  expect(await answer).toMatch(/The cart is added.*\.env\W+by\W+run\W+violation\W+forbidden\W+flagged\W+true/);
  await owner.page.locator(`[data-handoff=${handoff_id}] .open`).click();
  const files = owner.page.getByRole('region', { name: 'Changed files' }).getByRole('listitem');
  await expect(files).toHaveText(['.envforbidden', 'owner.mdchanged meanwhile', 'src/cart.ts']);
  await expect(owner.page.getByRole('complementary', { name: 'Handoff' })).toContainText(/Completed.*600 tokens in/s);
  await claude.session.says('Done');
  expect(await claude.exited).toBe(0);
});

test('codex hands a review to claude, which reports back but cannot edit, whatever its settings allow', async ({ machine, server }) => {
  write(machine, 'CLAUDE.md', 'House rule: tabs');
  const settings = join(server.env.CLAUDE_CONFIG_DIR, 'settings.json');
  const own = JSON.parse(readFileSync(settings, 'utf8')) as object;
  writeFileSync(settings, JSON.stringify({ ...own, permissions: { allow: ['Bash', 'Edit', 'Write'] } }));
  const run = machine.spawned();
  const codex = machine.headless('codex', '-c', 'mcp_servers.relaybay.default_tools_approval_mode=approve');

  const answer = codex.session.calls('create_quick_handoff', { target_agent: 'claude', mode: 'review', task: 'Review the cart', auto_spawn: true });
  const first = await run.hears();
  expect(first).toMatch(/House rule: tabs/);
  expect(first).not.toContain('create_quick_handoff"');
  const handoff_id = idIn(first);
  await run.calls('claim_handoff', { handoff_id });
  await run.uses('Write', { file_path: join(machine.repo, 'a.txt'), content: 'a' });
  await run.runs('claude', 'touch b.txt');
  expect(await run.runs('claude', 'git status --short')).toContain('?? CLAUDE.md');
  await run.calls('complete_handoff', { handoff_id, status: 'completed', summary: 'One finding: cart.ts:3' });
  await run.says('Bye');

  expect(await answer).toMatch(/status\W+completed.*One finding: cart\.ts:3\W+changed_files\W+unlisted_files/);
  expect(['a.txt', 'b.txt'].some((file) => existsSync(join(machine.repo, file)))).toBe(false);
  await codex.session.says('Done');
});

test('a pasted command holds claude to its files and commands, and the source hears through its hooks', async ({ machine, server }) => {
  write(machine, 'check.sh', 'echo checked');
  const codex = machine.headless('codex', '-c', 'mcp_servers.relaybay.default_tools_approval_mode=approve');
  const scope = { allowed_files: ['src/**', 'app/[id]/page.ts', './top.ts'], forbidden_files: ['src/secret*'], allowed_commands: ['sh check.sh'] };
  const made = await codex.session.calls('create_handoff_from_template', {
    template: 'claude-plan',
    task: "Fix the cart's $(total)",
    overrides: { execution_mode: 'patch', ...scope },
  });
  const handoff_id = idIn(made);
  const envelope = JSON.parse(readFileSync(join(server.env.HANDOFF_DIR, 'envelopes', `${handoff_id}.json`), 'utf8')) as { launch_command: string };

  const claude = machine.pasted(envelope.launch_command);
  expect(await claude.session.hears()).toContain("Fix the cart's $(total)");
  await claude.session.calls('claim_handoff', { handoff_id });
  expect(await claude.session.runs('claude', 'sh check.sh')).toMatch(/"checked/);
  mkdirSync(join(machine.repo, 'pkg'));
  await claude.session.runs('claude', 'cd pkg');
  const files = ['src/cart.ts', 'app/[id]/page.ts', 'src/secret.ts', 'other.ts', 'pkg/src/a.ts', 'pkg/top.ts'];
  for (const file of files) await claude.session.uses('Write', { file_path: join(machine.repo, file), content: 'a' });
  await claude.session.calls('complete_handoff', { handoff_id, status: 'completed', summary: 'The total is fixed' });
  await claude.session.says('Bye');
  expect(await claude.exited).toBe(0);
  expect(execFileSync('git', ['ls-files', '-o'], { cwd: machine.repo, env: server.env, encoding: 'utf8' })).toBe('app/[id]/page.ts\ncheck.sh\nsrc/cart.ts\n');

  await codex.session.says('Done');
  expect(await codex.session.hears()).toMatch(/is completed.*It changed .*src\/cart\.ts.*The total is fixed/);
});
