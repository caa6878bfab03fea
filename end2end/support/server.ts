// The built binary, on a throwaway home.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { findProgram } from './programs.ts';

export const TARGET = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, '../../target');
export const BINARY = join(TARGET, process.env.RELAYBAY_PROFILE ?? 'debug', 'relaybay');

export class Server {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'relaybay-test-')));
  readonly env = {
    HOME: this.root,
    TMPDIR: join(this.root, 'tmp'),
    // Holds git, and so that no installed client is found, nothing else.
    PATH: join(this.root, 'bin'),
    RELAYBAY_HOME: join(this.root, 'home'),
    HANDOFF_DIR: join(this.root, 'handoff'),
    CLAUDE_CONFIG_DIR: join(this.root, 'claude'),
    CODEX_HOME: join(this.root, 'codex'),
  };
  url = '';
  private process?: ChildProcess;

  constructor(config = '') {
    for (const folder of [this.env.RELAYBAY_HOME, this.env.TMPDIR, this.env.PATH]) mkdirSync(folder);
    writeFileSync(join(this.env.RELAYBAY_HOME, 'config.toml'), config);
    symlinkSync(findProgram('git') ?? 'git', join(this.env.PATH, 'git'));
  }

  /** After a stop, it comes back on the same port. */
  async start(command: 'serve' | 'demo' = 'serve'): Promise<void> {
    const port = this.url ? new URL(this.url).port : '0';
    const env = { ...this.env, RELAYBAY_LOG: 'warn' };
    const child = spawn(BINARY, [command, '--port', port], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      const [label, value = ''] = line.split(/: +/);
      if (label === 'Board') this.url = value;
      if (label === 'Home') this.env.RELAYBAY_HOME = value;
      if (label === 'Next') return;
    }
    throw new Error('the server did not start');
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.kill(signal)) await once(child, 'exit');
  }

  async dispose(): Promise<void> {
    await this.stop();
    this.cli('stop');
    // A client that is still shutting down may write there for a moment.
    await rm(this.root, { recursive: true, maxRetries: 10 });
  }

  /** Makes it look as if the client had been run on this machine. */
  install(client: 'claude' | 'codex'): void {
    mkdirSync(join(this.root, client));
  }

  cli(...args: string[]): string {
    return execFileSync(BINARY, args, { env: this.env, encoding: 'utf8' }).trim();
  }

  signInLink(path = '/'): string {
    return this.cli('open', '--print').replace('/#', `${path}#`);
  }
}
