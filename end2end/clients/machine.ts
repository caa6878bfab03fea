// A throwaway machine: a home with both real clients, a repository, and nothing of relaybay but `setup --apply`.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base, expect } from '../support/fixtures.ts';
import { BINARY, type Server } from '../support/server.ts';
import { Model, type Request } from './model.ts';

export type Client = 'claude' | 'codex';

/** One running client, as its model sees it. */
export class Session {
  /** The request that the model has yet to answer. */
  pending?: Request;

  constructor(private readonly requests: AsyncIterator<Request[], never>) {}

  /** Waits for the client's next request, and returns all that it holds. */
  async hears(): Promise<string> {
    this.pending ??= (await this.requests.next()).value[0];
    return this.pending?.body ?? '';
  }

  /** Calls a tool, and returns the request that follows. */
  async uses(tool: string, input: object): Promise<string> {
    await this.answer({ tool, input });
    return this.hears();
  }

  calls(tool: string, input: object = {}): Promise<string> {
    return this.uses(`mcp__relaybay__${tool}`, input);
  }

  runs(client: Client, command: string): Promise<string> {
    return client === 'claude' ? this.uses('Bash', { command }) : this.uses('exec_command', { cmd: command });
  }

  /** Ends the turn. */
  says(text: string): Promise<void> {
    return this.answer({ text });
  }

  private async answer(reply: Parameters<Request['reply']>[0]): Promise<void> {
    await this.hears();
    this.pending?.reply(reply);
    this.pending = undefined;
  }
}

export interface Headless {
  session: Session;
  exited: Promise<unknown>;
}

/** An interactive client in a tmux window. */
export class Terminal {
  constructor(
    readonly session: Session,
    private readonly tmux: (...args: string[]) => string,
  ) {}

  async shows(text: string | RegExp): Promise<void> {
    await expect.poll(() => this.tmux('capture-pane', '-p'), { timeout: 30_000 }).toMatch(text);
  }

  press(key: string): void {
    this.tmux('send-keys', key);
  }

  async type(line: string): Promise<void> {
    // As a paste, because Codex takes an Enter that follows fast typing for part of one.
    this.tmux('set-buffer', line);
    this.tmux('paste-buffer', '-p');
    await this.shows(line);
    this.press('Enter');
  }
}

export class Machine {
  readonly repo: string;
  private readonly children: ChildProcess[] = [];
  private readonly sockets: string[] = [];
  private sessions = 0;

  constructor(
    private readonly server: Server,
    private readonly model: Model,
    modelUrl: string,
  ) {
    const { root, env } = server;
    this.repo = join(root, 'acme-shop');
    for (const folder of [this.repo, env.CLAUDE_CONFIG_DIR, env.CODEX_HOME]) mkdirSync(folder);
    symlinkSync(process.execPath, join(env.PATH, 'node'));
    Object.assign(env, {
      PATH: `${join(import.meta.dirname, 'node_modules/.bin')}:${env.PATH}:/usr/bin:/bin`,
      LANG: 'C.UTF-8',
      SHELL: '/bin/bash',
      ANTHROPIC_BASE_URL: modelUrl,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    });
    execFileSync('git', ['init', '-q', '-b', 'main'], { cwd: this.repo, env });

    // What the clients' first-run dialogs would have stored.
    const approved = [1, 2, 3].map((number) => key(number).slice(-20));
    const claude = { hasCompletedOnboarding: true, projects: { [this.repo]: { hasTrustDialogAccepted: true } }, customApiKeyResponses: { approved } };
    writeFileSync(join(env.CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify(claude, null, 2));
    const codex = [
      'model_provider = "scripted"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\nfeedback.enabled = false',
      `[model_providers.scripted]\nname = "scripted"\nbase_url = "${modelUrl}/v1"\nwire_api = "responses"\nenv_key = "MODEL_KEY"`,
      `[projects."${this.repo}"]\ntrust_level = "trusted"\n`,
    ];
    writeFileSync(join(env.CODEX_HOME, 'config.toml'), codex.join('\n\n'));
    server.cli('setup', '--apply');
  }

  /** `claude -p` or `codex exec`. The flag stands in for the owner's answer to Codex's trust prompt. */
  headless(client: Client, ...flags: string[]): Headless {
    const args = client === 'claude' ? ['-p', 'Work', '--permission-mode', 'dontAsk'] : ['exec', '--dangerously-bypass-hook-trust', 'Work'];
    return this.start(client, [...args, ...flags], this.repo);
  }

  /** A command line, pasted into a shell somewhere else than the repository. */
  pasted(command: string): Headless {
    return this.start('bash', ['-c', command], this.server.root);
  }

  /** The session of whatever the server runs. This starts the server, with a key of its own to pass on. */
  spawned(): Session {
    const { session, env } = this.next();
    const passed = ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL', 'MODEL_KEY', ...Object.keys(env).filter((name) => name.includes('DISABLE_'))];
    execFileSync(BINARY, ['open', '--print'], { env: { ...env, RELAYBAY_PASS_ENV: passed.join() } });
    return session;
  }

  interactive(...command: string[]): Terminal {
    const { session, env } = this.next();
    const socket = join(this.server.root, `tmux-${this.sessions}`);
    this.sockets.push(socket);
    const tmux = (...args: string[]): string => execFileSync('tmux', ['-S', socket, ...args], { cwd: this.repo, env, encoding: 'utf8' });
    tmux('new-session', '-d', '-x', '160', '-y', '50', ...command);
    return new Terminal(session, tmux);
  }

  dispose(): void {
    for (const child of this.children) child.kill();
    for (const socket of this.sockets) spawn('tmux', ['-S', socket, 'kill-server'], { stdio: 'ignore' });
  }

  private start(program: string, args: string[], cwd: string): Headless {
    const { session, env } = this.next();
    const child = spawn(program, args, { cwd, env, stdio: 'ignore' });
    this.children.push(child);
    return { session, exited: once(child, 'exit').then(([code]) => code as unknown) };
  }

  private next(): { session: Session; env: NodeJS.ProcessEnv } {
    const own = key(++this.sessions);
    return { session: new Session(this.model.requestsOf(own)), env: { ...this.server.env, ANTHROPIC_API_KEY: own, MODEL_KEY: own } };
  }
}

const key = (number: number): string => `dummy-key-for-the-scripted-model-${number}`;

export const test = base.extend<{ machine: Machine }>({
  // No server runs until the first session starts one.
  command: 'none',
  config: 'port = 0',

  machine: async ({ server }, use) => {
    if (!process.env.RELAYBAY_OFFLINE) throw new Error('Run these with `make test-clients`, which cuts off the network.');
    const model = new Model();
    const machine = new Machine(server, model, await model.start());
    await use(machine);
    machine.dispose();
    model.stop();
  },
});
