// Draws every page of the demo, in both themes and at two widths.

import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { test } from '../support/fixtures.ts';
import { TARGET } from '../support/server.ts';
import { tour } from '../support/tour.ts';

/** Those that the README shows. */
const SHOWN = ['board-light-1440', 'inbox-dark-1440'];

test.use({ command: 'demo' });

for (const colorScheme of ['light', 'dark'] as const) {
  for (const width of [1440, 390]) {
    test(`${colorScheme}, ${width} px`, async ({ page, owner, server }) => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 860 });
      await tour(owner, server.url, (name) => draw(page, name, `${name}-${colorScheme}-${width}`));
    });
  }
}

async function draw(page: Page, name: string, variant: string): Promise<void> {
  const path = join(TARGET, 'screenshots', `${variant}.png`);
  await page.screenshot({ path });
  if (SHOWN.includes(variant)) copyFileSync(path, join(import.meta.dirname, `../../docs/${name}.png`));
}
