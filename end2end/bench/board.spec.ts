// Times the board in the browser: a first load, an agent's write, and opening a task.

import type { Page } from '@playwright/test';
import { test } from '../support/fixtures.ts';

const STAGES = ['plan', 'dev', 'review', 'test', 'live', 'done'];

const median = (times: number[]): string => (times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN).toFixed(0);

/** The wall-clock time of the first frame painted once an element matches `selector` and holds `text`. */
function painted([selector, text]: readonly [string, string]): Promise<number> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (!document.querySelector(selector)?.textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    check();
  });
}

async function untilPainted(page: Page, target: readonly [string, string], action: () => Promise<unknown>): Promise<number> {
  const shown = page.evaluate(painted, target);
  const started = performance.timeOrigin + performance.now();
  await action();
  return (await shown) - started;
}

for (const size of [1_000, 10_000]) {
  test(`${size} cards`, async ({ page, context, owner, agent, server }) => {
    await agent.call('project_upsert', { slug: 'main' });
    for (let n = 1; n <= size; n++) {
      const title = `Task ${n} ${'of some length '.repeat(n % 4)}`;
      await agent.call('task_create', { project: 'main', title, stage: STAGES[n % 6], next_step: `Step ${n}`, size: 'M' });
    }
    await owner.visit('/projects');
    const browser = await context.newCDPSession(page);

    const loads = [];
    for (let run = 0; run < 5; run++) {
      await page.goto('about:blank');
      await browser.send('Network.clearBrowserCache');
      await page.goto(`${server.url}/p/main`, { waitUntil: 'commit' });
      loads.push((await page.evaluate(painted, ['.card', 'Task'] as const)) - (await page.evaluate(() => performance.timeOrigin)));
    }
    const bytes = await page.evaluate(() =>
      performance.getEntries().reduce((sum, entry) => sum + (entry instanceof PerformanceResourceTiming ? entry.transferSize : 0), 0),
    );

    const [moves, opens] = [[], []] as [number[], number[]];
    for (let n = 1; n <= 15; n++) {
      const [task, stage] = [`main-${n}`, STAGES[(n + 1) % 6]];
      moves.push(await untilPainted(page, [`[data-stage=${stage}] [data-task=${task}]`, ''], () => agent.call('task_set_stage', { task, stage })));
      const click = (): Promise<void> => page.evaluate((it) => document.querySelector<HTMLElement>(it)?.click(), `[data-task=${task}] .title`);
      opens.push(await untilPainted(page, ['.panel h2', `Task ${n}`], click));
      await page.keyboard.press('Escape');
    }

    if (size === 1_000) console.log('| Board | First card, empty cache | Write to painted card | Open a task |\n|---|--:|--:|--:|');
    console.log(`| ${size} cards | ${median(loads)} ms, ${Math.round(bytes / 1000)} kB | ${median(moves)} ms | ${median(opens)} ms |`);
  });
}

