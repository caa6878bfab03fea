// Draws every page of the demo, in both themes and at two widths.

import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures.ts';
import { TARGET } from '../support/server.ts';

/** Each page's path, and something that shows it has loaded. */
const PAGES = {
  board: ['/p/acme-shop', '.card'],
  task: ['/p/acme-shop?task=acme-shop-6', '.fields'],
  inbox: ['/inbox', '.reason'],
  plan: ['/p/acme-shop?task=acme-shop-5&tab=plan', '.step'],
  review: ['/p/acme-shop?task=acme-shop-6&tab=review', '.shot img[src]'],
  reports: ['/p/acme-shop?task=acme-shop-6&tab=reports', '.item'],
  decisions: ['/p/acme-shop?task=acme-shop-6&tab=decisions', '.item'],
  timeline: ['/p/acme-shop?task=acme-shop-6&tab=timeline', '.feed li'],
  'task-page': ['/t/acme-shop-4', '.fields'],
  details: ['/p/acme-shop?task=acme-shop-6&tab=details', '.history'],
  agents: ['/agents', '.item'],
  session: ['/agents?session=5', '.fields'],
  integrations: ['/settings/integrations', '.item'],
  stands: ['/p/acme-shop/environments', '.stand'],
  documents: ['/p/acme-shop/docs', 'a.item'],
  document: ['/p/acme-shop/docs?doc=spec', '.outline button'],
  'document-edit': ['/p/acme-shop/docs?doc=spec&view=edit', '.document h1'],
  'document-history': ['/p/acme-shop/docs?doc=spec&view=history', '.diff'],
  'project-decisions': ['/p/acme-shop/docs?tab=decisions', '.item'],
  notes: ['/p/acme-shop/docs?tab=notes', '.item'],
  blocks: ['/p/acme-shop/docs?tab=blocks', '.item'],
  rules: ['/p/acme-shop/docs?tab=rules', '.item'],
  policy: ['/settings/policy?scope=acme-shop', '.settings'],
  journal: ['/activity?live=true', '.feed li'],
  handoffs: ['/handoffs', '.handoff-row'],
  projects: ['/projects', '.item'],
  activity: ['/activity', '.feed li'],
} as const;

test.use({ command: 'demo' });

for (const colorScheme of ['light', 'dark'] as const) {
  for (const width of [1440, 390]) {
    test(`${colorScheme}, ${width} px`, async ({ page, owner, server }) => {
      const file = (name: string): string => join(TARGET, 'screenshots', `${name}-${colorScheme}-${width}.png`);
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 860 });

      await page.goto(server.url);
      await expect(page.locator('.sign-in')).toBeVisible();
      await page.screenshot({ path: file('sign-in') });

      for (const [name, [path, loaded]] of Object.entries(PAGES)) {
        await owner.visit(path);
        await expect(page.locator(loaded).first()).toBeVisible();
        await page.screenshot({ path: file(name) });
      }
      await owner.visit('/p/acme-shop?task=acme-shop-9');
      await page.getByRole('button', { name: 'Assign' }).click();
      await expect(page.locator('.command').first()).toBeVisible();
      await page.screenshot({ path: file('assign') });
      await owner.visit('/handoffs');
      await page.locator('.handoff-row .open').last().click();
      await expect(page.locator('.handoff .fields')).toBeVisible();
      await page.screenshot({ path: file('handoff') });
      if (colorScheme === 'light' && width === 1440) copyFileSync(file('board'), join(import.meta.dirname, '../../docs/board.png'));
    });
  }
}
