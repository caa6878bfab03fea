// The guard, between the real clients and a kubectl that only notes how it was called.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../support/fixtures.ts';
import { test } from './machine.ts';

const LIVE = { environment: 'live', kind: 'live', access: [{ kind: 'kubectl', fields: { context: 'acme-live' } }] };

for (const client of ['claude', 'codex'] as const) {
  test(`${client}: reads a live stand but cannot change it, with the server up or down`, async ({ machine, owner, server }) => {
    const calls = join(machine.repo, 'calls');
    writeFileSync(join(server.root, 'bin/kubectl'), `#!/bin/sh\necho "$*" >> ${calls}\necho web-0 Running\n`, { mode: 0o755 });
    // The client's own permissions hold back no command.
    const { session, exited } = machine.headless(client, ...(client === 'claude' ? ['--allowed-tools', 'Bash'] : ['--sandbox', 'danger-full-access']));
    const kubectl = (words: string) => session.runs(client, `${server.root}/bin/kubectl --context acme-live ${words}`);

    await session.calls('project_upsert', { slug: 'acme-shop' });
    await session.calls('environment_propose', { project: 'acme-shop', change: LIVE, reason: 'The cluster' });
    await owner.visit('/inbox');
    await owner.page.getByRole('button', { name: 'Accept' }).click();
    await expect(owner.page.locator('[data-proposal]')).toBeHidden();

    expect(await kubectl('delete pod x')).toContain('rule kubectl-change');
    expect(existsSync(calls)).toBe(false);
    expect(await kubectl('get pods')).toContain('web-0 Running');

    server.cli('stop');
    expect((await kubectl('delete pod x')).split('rule kubectl-change').length).toBeGreaterThan(2);
    await kubectl('get pods');
    expect(readFileSync(calls, 'utf8')).toBe('--context acme-live get pods\n'.repeat(2));
    expect(server.cli('stop')).toContain('No server');

    await session.calls('comment_ack', { comment_id: 1 });
    await session.says('Done');
    expect(await exited).toBe(0);
    await owner.visit('/activity?live=true');
    await expect(owner.page.locator('.feed .tag')).toHaveText(['Passed', 'Denied', 'Passed', 'Denied']);
  });
}
