// Times the board in the browser, at two sizes. It prints a markdown table.

import type { Page } from '@playwright/test';
import { test } from '../support/fixtures.ts';
import { firstCard, medianOf, untilPainted } from './timing.ts';
import { task } from './trackers.ts';

const STAGES = ['plan', 'dev', 'review', 'test', 'live', 'done'];

/** The longest task on the page's main thread while `action` runs, from the browser's trace. */
async function longestTask(page: Page, action: () => Promise<unknown>): Promise<number> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await action();
  const { traceEvents } = JSON.parse(String(await browser?.stopTracing())) as { traceEvents: TraceEvent[] };
  const main = new Set(traceEvents.filter((it) => it.args?.name === 'CrRendererMain').map((it) => it.tid));
  return traceEvents.filter((it) => it.name === 'RunTask' && main.has(it.tid)).reduce((most, it) => Math.max(most, it.dur ?? 0), 0) / 1000;
}

interface TraceEvent {
  name: string;
  tid: number;
  dur?: number;
  args?: { name?: string };
}

for (const size of [1_000, 10_000]) {
  test(`${size} cards`, async ({ page, owner, agent, server }) => {
    await agent.call('project_upsert', { slug: 'main' });
    for (let n = 1; n <= size; n++) {
      await agent.call('task_create', { project: 'main', ...task(n), stage: STAGES[n % 6], next_step: `Step ${n}`, size: 'M' });
    }
    await owner.visit('/projects');
    const frame = (): Promise<unknown> => page.evaluate(() => new Promise(requestAnimationFrame));
    const move = (run: number): Promise<number> => {
      const [key, stage] = [`main-${run + 1}`, STAGES[(run + 2) % 6]];
      return untilPainted(page, [`[data-stage=${stage}] [data-task=${key}]`, ''], () => agent.call('task_set_stage', { task: key, stage }));
    };
    const open = async (run: number): Promise<number> => {
      const click = (): Promise<void> => page.evaluate((it) => document.querySelector<HTMLElement>(it)?.click(), `[data-task=main-${run + 1}] .title`);
      const time = await untilPainted(page, ['.panel h2', task(run + 1).title], click);
      await page.keyboard.press('Escape');
      return time;
    };
    const scroll = async (): Promise<void> => {
      await page.mouse.move(300, 400);
      for (let turn = 0; turn < 40; turn++) await page.mouse.wheel(0, 300).then(frame);
    };
    const filter = async (): Promise<void> => {
      for (const key of ['/', ...'refund 7', ...Array<string>(8).fill('Backspace')]) await page.keyboard.press(key).then(frame);
    };
    const times = [
      await medianOf(5, () => firstCard(page, `${server.url}/p/main`, '.card')),
      await medianOf(15, move),
      await medianOf(15, open),
      await longestTask(page, () => medianOf(5, open)),
      await longestTask(page, filter),
      await longestTask(page, scroll),
    ];
    if (size === 1_000) console.log('\n| Cards | First card | Write to painted card | Open a task | Longest task: opening | filtering | scrolling |\n|---|--:|--:|--:|--:|--:|--:|');
    console.log(`| ${size} | ${times.map((time) => `${time.toFixed(0)} ms`).join(' | ')} |`);
  });
}
