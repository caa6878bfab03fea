// A client's session, played through the real `relaybay hook` with payloads that the client was recorded sending.

import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BINARY, type Server } from './server.ts';

export class Hooks {
  constructor(
    private readonly server: Server,
    readonly id: string,
    private readonly options: { client?: 'claude' | 'codex'; cwd?: string; env?: Record<string, string> } = {},
  ) {}

  /** Sends `payloads/<client>.<name>.json`, and returns what the hook printed. */
  send(name: string, fields: object = {}): string {
    const { args, input, env } = this.run(name, fields);
    return execFileSync(BINARY, args, { input, env, encoding: 'utf8' });
  }

  /** The same, for a hook that may wait for the owner. */
  start(name: string, fields: object = {}): Promise<string> {
    const { args, input, env } = this.run(name, fields);
    return new Promise((resolve) => execFile(BINARY, args, { env }, (_, printed) => { resolve(printed); }).stdin?.end(input));
  }

  private run(name: string, fields: object): { args: string[]; input: string; env: NodeJS.ProcessEnv } {
    const { client = 'claude', cwd = '/srv/acme-shop', env } = this.options;
    const recorded = JSON.parse(readFileSync(join(import.meta.dirname, 'payloads', `${client}.${name}.json`), 'utf8')) as object;
    const input = JSON.stringify({ ...recorded, session_id: this.id, cwd, ...fields });
    const args = ['hook', '--client', client === 'claude' ? 'claude-code' : client];
    return { args, input, env: { ...this.server.env, ...env } };
  }
}
