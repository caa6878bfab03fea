// relaybay beside Backlog.md and task-master, at 1,000 tasks. It prints a markdown table.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { expect, test } from '../support/fixtures.ts';
import { BINARY, type Server } from '../support/server.ts';
import { Stdio } from './stdio.ts';
import { firstCard, medianOf, timed, untilPainted } from './timing.ts';
import { backlog, relaybay, task, taskMaster, TOPICS, type Tracker } from './trackers.ts';

const TASKS = 1000;
const TRACKERS = { relaybay, 'Backlog.md': backlog, 'task-master': taskMaster };
const RATE = '8 writers: creates a second';
const LOST = '8 writers: % refused or lost';

type Figures = Record<string, number>;
const results: Figures[] = [];
let created = TASKS;

test.use({ command: 'none' });
test.describe.configure({ mode: 'serial' });

async function calls(tracker: Tracker, server: Server): Promise<Figures> {
  const start = await medianOf(5, async () => {
    server.cli('stop');
    let client: Stdio | undefined;
    const time = await timed(async () => tracker.list((client = await Stdio.start(tracker.launch))));
    await client?.close();
    return time;
  });
  const client = await Stdio.start(tracker.launch);
  const time = (call: (run: number) => Promise<string>, count = 200): Promise<number> => medianOf(count, (run) => timed(() => call(run)));
  const { tools = [] } = await client.request('tools/list', {});
  const figures = {
    'get, ms': await time((run) => tracker.get(client, 1 + ((run * 37) % TASKS))),
    'list of 50, ms': await time(() => tracker.list(client)),
    'search, ms': tracker.search ? await time(async (run) => (await tracker.search?.(client, TOPICS[run % TOPICS.length] ?? '')) ?? '') : NaN,
    'update, ms': await time((run) => tracker.update(client, 1 + run)),
    'create, ms': await time(() => tracker.create(client, task(created++)), 50),
    'start to first answer, ms': start,
    'tools/list, bytes a tool': Buffer.byteLength(JSON.stringify(tools)) / tools.length,
  };
  await client.close();
  return figures;
}

/** Pss, which divides a shared page between its users. */
function mebibytes(pid?: number): number {
  return Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) / 1024;
}

/** Eight clients create tasks for a second, and at least ten each. A new one then looks for them. */
async function writers(tracker: Tracker, servers: number[]): Promise<Figures> {
  const clients = await Promise.all(Array.from({ length: 8 }, () => Stdio.start(tracker.launch)));
  await Promise.all(clients.map((client) => tracker.list(client)));
  const [tried, answered, deadline] = [[] as string[], [] as string[], Date.now() + 1000];
  const write = async (client: Stdio): Promise<void> => {
    for (let n = 0; n < 10 || Date.now() < deadline; n++) {
      const next = task(created++);
      tried.push(next.title);
      await tracker.create(client, next).then(() => answered.push(next.title), () => undefined);
    }
  };
  const time = await timed(() => Promise.all(clients.map(write)));
  const memory = [...servers, ...clients.map((client) => client.process.pid)].reduce<number>((sum, pid) => sum + mebibytes(pid), 0);
  await Promise.all(clients.map((client) => client.close()));

  const reader = await Stdio.start(tracker.launch);
  const stored = await tracker.titles(reader);
  await reader.close();
  const kept = answered.filter((title) => stored.includes(title)).length;
  return { [RATE]: (1000 * answered.length) / time, [LOST]: 100 - (100 * kept) / tried.length, 'memory with 8 clients, MiB': memory };
}

async function board(tracker: Tracker, page: Page): Promise<Figures> {
  const web = await tracker.board?.();
  if (!web) return {};
  const network = await page.context().newCDPSession(page);
  const sizes = new Map<string, number>();
  const add = (id: string, bytes: number): unknown => sizes.set(id, (sizes.get(id) ?? 0) + bytes);
  network.on('Network.dataReceived', (it) => add(it.requestId, it.encodedDataLength));
  network.on('Network.loadingFinished', (it) => sizes.set(it.requestId, it.encodedDataLength));
  network.on('Network.webSocketFrameReceived', (it) => add(it.requestId, it.response.payloadData.length));
  await network.send('Network.enable');
  const kilobytes = async (action: () => Promise<unknown>): Promise<number> => {
    sizes.clear();
    await action();
    // For the requests that follow the paint.
    await pause(1000);
    return [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0) / 1000;
  };

  await firstCard(page, web.url, web.card);
  const load = (): Promise<number> => firstCard(page, web.url.split('#')[0] ?? '', web.card);
  const figures: Figures = { 'first card, ms': await medianOf(7, load), 'first card, kB': await kilobytes(load) };
  const client = await Stdio.start(tracker.launch);
  await tracker.list(client);
  const write = (): Promise<number> => {
    const next = task(created++);
    return untilPainted(page, [web.card, next.title], () => tracker.create(client, next));
  };
  figures['write to painted card, ms'] = await medianOf(9, write);
  await kilobytes(write);
  figures['write to painted card, kB'] = await kilobytes(write);
  await Promise.all([client.close(), page.close(), web.stop()]);
  return figures;
}

const serverPid = (server: Server): number => (JSON.parse(readFileSync(join(server.env.RELAYBAY_HOME, 'server.json'), 'utf8')) as { pid: number }).pid;

for (const [name, open] of Object.entries(TRACKERS)) {
  test(name, async ({ page, server }) => {
    expect(process.env.RELAYBAY_OFFLINE, 'run this through `make bench`, which leaves the peers only loopback').toBe('1');
    const tracker = open(server);
    await tracker.seed(Array.from({ length: TASKS }, (_, n) => task(n)));
    const figures = { ...(await board(tracker, page)), ...(await calls(tracker, server)) };
    results.push({ ...figures, ...(await writers(tracker, open === relaybay ? [serverPid(server)] : [])) });
  });
}

test('the table', () => {
  const [ours = {}, ...peers] = results;
  const cell = (value = NaN): string => (Number.isNaN(value) ? '' : String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3))));
  console.log(`\n| At 1,000 tasks | ${Object.keys(TRACKERS).join(' | ')} | × the better peer |\n|---|--:|--:|--:|--:|`);
  for (const [name, value] of Object.entries(ours)) {
    const theirs = peers.map((peer) => peer[name] ?? NaN).filter((it) => !Number.isNaN(it));
    const lead = name === RATE ? value / Math.max(...theirs) : Math.min(...theirs) / value;
    console.log(`| ${name} | ${results.map((it) => cell(it[name])).join(' | ')} | ${name === LOST ? '' : lead.toFixed(1)} |`);
  }
});

test('a slow disk', async ({ server }) => {
  const slowly = '--follow-forks --seccomp-bpf --output=/dev/null --trace=fsync,fdatasync --inject=fsync,fdatasync:delay_exit=5ms'.split(' ');
  const traced = spawn('strace', [...slowly, BINARY, '--port', '0'], { env: { ...server.env, PATH: process.env.PATH }, stdio: ['ignore', 'pipe', 'ignore'] });
  await once(traced.stdout, 'data');
  const tracker = relaybay(server);
  await tracker.seed([]);
  const figures = await writers(tracker, []);
  console.log(`\nWith 5 ms added to each fsync, 8 writers create ${figures[RATE]?.toFixed(0)} tasks a second, and ${figures[LOST]}% are lost.`);
});
