import type { Page } from '@playwright/test';

export const now = (): number => performance.timeOrigin + performance.now();

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** The median of what `measure` gives, over `count` runs or as many as start within five seconds. */
export async function medianOf(count: number, measure: (run: number) => Promise<number>): Promise<number> {
  const [values, deadline] = [[] as number[], now() + 5000];
  while (values.length < count && (values.length < 3 || now() < deadline)) values.push(await measure(values.length));
  return median(values);
}

export async function timed(action: () => Promise<unknown>): Promise<number> {
  const started = now();
  await action();
  return now() - started;
}

/** Runs in the page: the wall-clock time of the first frame painted once some element matches `selector` and holds `text`. */
export function painted([selector, text]: readonly [string, string]): Promise<number> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (![...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text))) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    check();
  });
}

export async function untilPainted(page: Page, target: readonly [string, string], action: () => Promise<unknown>): Promise<number> {
  const shown = page.evaluate(painted, target);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const started = now();
  await action();
  return (await shown) - started;
}

/** From navigation to the first card, with an empty cache. */
export async function firstCard(page: Page, url: string, card: string): Promise<number> {
  await page.goto('about:blank');
  await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
  await page.goto(url, { waitUntil: 'commit' });
  return (await page.evaluate(painted, [card, ''] as const)) - (await page.evaluate(() => performance.timeOrigin));
}
