// relaybay and its peers, behind one interface. Each is given the same tasks.

import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { BINARY, type Server } from '../support/server.ts';
import { type Launch, Stdio } from './stdio.ts';

const INSTALLED = join(import.meta.dirname, 'peers/node_modules');
export const TOPICS = 'billing search login export upload pricing coupon refund session avatar import webhook ranking backup quota alert theme audit cache report'.split(' ');

interface Task {
  title: string;
  description: string;
}

export function task(n: number): Task {
  const topic = TOPICS[n % TOPICS.length] ?? '';
  const detail = `The ${topic} step gives a stale answer under load. Write a failing test first, then find the cause. `;
  return { title: `Mend ${topic} number ${n}x`, description: detail.repeat(1 + (n % 5)).trim() };
}

export interface Tracker {
  launch: Launch;
  seed(tasks: Task[]): Promise<void> | void;
  create(client: Stdio, task: Task): Promise<string>;
  update(client: Stdio, n: number): Promise<string>;
  get(client: Stdio, n: number): Promise<string>;
  list(client: Stdio): Promise<string>;
  search?(client: Stdio, query: string): Promise<string>;
  /** Text that holds every stored title. */
  titles(client: Stdio): Promise<string>;
  /** Starts the web board, and gives its URL and the selector of a card. */
  board?(): Promise<{ url: string; card: string; stop(): unknown }>;
}

export function relaybay(server: Server): Tracker {
  const launch: Launch = { command: [BINARY, 'mcp'], cwd: server.root, env: { ...server.env, RELAYBAY_PORT: '0' } };
  const project = 'main';
  return {
    launch,
    async seed(tasks) {
      const client = await Stdio.start(launch);
      await client.call('project_upsert', { slug: project });
      for (const [n, task] of tasks.entries()) await client.call('task_create', { project, ...task, stage: ['plan', 'dev', 'done'][n % 3] });
      await client.close();
    },
    create: (client, task) => client.call('task_create', { project, stage: 'test', ...task }),
    update: (client, n) => client.call('task_set_stage', { task: `main-${n}`, stage: 'review' }),
    get: (client, n) => client.call('task_get', { task: `main-${n}` }),
    list: (client) => client.call('task_list', { project, limit: 50 }),
    search: (client, query) => client.call('memory_search', { project, query, limit: 50 }),
    async titles(client) {
      const pages = [];
      do pages.push(await client.call('task_list', { project, stage: 'test', limit: 100, offset: 100 * pages.length }));
      while (pages.at(-1)?.includes('Mend'));
      return pages.join();
    },
    board: () => Promise.resolve({ url: server.signInLink('/p/main'), card: '.card', stop: () => undefined }),
  };
}

function checkout(server: Server): { cwd: string; env: NodeJS.ProcessEnv; run: (program: string, ...args: string[]) => void; write: (file: string, text: string) => void } {
  const [cwd, env] = [join(server.root, 'project'), { HOME: server.root, PATH: process.env.PATH, DO_NOT_TRACK: '1' }];
  mkdirSync(cwd);
  const run = (program: string, ...args: string[]): void => void execFileSync(program, args, { cwd, env, stdio: 'pipe' });
  run('git', 'init', '--initial-branch', 'main');
  const write = (file: string, text: string): void => {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), text);
  };
  return { cwd, env, run, write };
}

/** With branch scanning off, which is its documented fast setting. */
export function backlog(server: Server): Tracker {
  const [{ cwd, env, run, write }, program] = [checkout(server), join(INSTALLED, `backlog.md-linux-${process.arch}/backlog`)];
  return {
    launch: { command: [program, 'mcp', 'start'], cwd, env },
    // Its own files are written, since a thousand calls would take minutes.
    seed(tasks) {
      run(program, ...'init bench --defaults --integration-mode none --include-remote false --auto-open-browser false --check-branches false'.split(' '));
      for (const [n, { title, description }] of tasks.entries()) {
        const head = `id: TASK-${n + 1}\ntitle: ${title}\nstatus: ${['To Do', 'In Progress', 'Done'][n % 3] ?? ''}\nassignee: []\ncreated_date: '${new Date().toISOString().slice(0, 10)}'\nlabels: []\ndependencies: []`;
        const body = `## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${description}\n<!-- SECTION:DESCRIPTION:END -->`;
        write(`backlog/tasks/task-${n + 1} - ${title.replaceAll(' ', '-')}.md`, `---\n${head}\n---\n\n${body}\n`);
      }
      run('git', 'add', '--all');
      run('git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '--message', 'Tasks');
    },
    create: (client, task) => client.call('task_create', task),
    update: (client, n) => client.call('task_edit', { id: `TASK-${n}`, status: n % 3 === 2 ? 'To Do' : 'In Progress' }),
    get: (client, n) => client.call('task_view', { id: `TASK-${n}` }),
    list: (client) => client.call('task_list', { limit: 50 }),
    search: (client, query) => client.call('task_search', { query, limit: 50 }),
    titles: (client) => client.call('task_list', {}),
    async board() {
      // The benchmark has a network of its own, so the port is free.
      const [web, url] = [spawn(program, ['browser', '--no-open', '--port', '6420'], { cwd, env, stdio: 'ignore' }), 'http://127.0.0.1:6420/'];
      await expect(() => fetch(url)).toPass();
      return { url, card: '[draggable][role=button]', stop: () => web.kill('SIGKILL') };
    },
  };
}

/** It has no paging, no search and no board. */
export function taskMaster(server: Server): Tracker {
  const { cwd, env, write } = checkout(server);
  const call = (client: Stdio, tool: string, args: object): Promise<string> => client.call(tool, { projectRoot: cwd, ...args });
  return {
    launch: {
      command: [process.execPath, join(INSTALLED, 'task-master-ai/dist/mcp-server.js')],
      cwd,
      env: { ...env, TASK_MASTER_TOOLS: 'all', TASKMASTER_SKIP_AUTO_UPDATE: '1' },
    },
    seed(all) {
      write('.taskmaster/config.json', JSON.stringify({ global: { anonymousTelemetry: false } }));
      const tasks = all.map((task, n) => ({ id: n + 1, ...task, details: '', testStrategy: '', status: 'pending', priority: 'medium', dependencies: [], subtasks: [] }));
      write('.taskmaster/tasks/tasks.json', JSON.stringify({ master: { tasks, metadata: {} } }, null, 2));
    },
    create: (client, task) => call(client, 'add_task', task),
    update: (client, n) => call(client, 'set_task_status', { id: String(n), status: 'in-progress' }),
    get: (client, n) => call(client, 'get_task', { id: String(n) }),
    list: (client) => call(client, 'get_tasks', {}),
    titles: (client) => call(client, 'get_tasks', {}),
  };
}
