// A walk through every page and dialog of the demo.

import { expect, type Owner } from './fixtures.ts';

/** Each page's path, and something that shows it has loaded. */
const PAGES = {
  board: ['/p/acme-shop', '.card'],
  task: ['/p/acme-shop?task=acme-shop-26', '.fields'],
  inbox: ['/inbox', '.selected .primary:enabled'],
  plan: ['/p/acme-shop?task=acme-shop-25&tab=plan', '.step'],
  review: ['/p/acme-shop?task=acme-shop-26&tab=review', '.shot img[src]'],
  reports: ['/p/acme-shop?task=acme-shop-26&tab=reports', '.item'],
  decisions: ['/p/acme-shop?task=acme-shop-26&tab=decisions', '.item'],
  timeline: ['/p/acme-shop?task=acme-shop-26&tab=timeline', '.feed li'],
  'task-page': ['/t/acme-shop-24', '.fields'],
  details: ['/p/acme-shop?task=acme-shop-26&tab=details', '.history'],
  agents: ['/agents', '.item'],
  session: ['/agents?session=6', '.fields'],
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
  changes: ['/p/acme-shop?task=acme-shop-26&tab=changes', '.code-line'],
  'all-tasks': ['/board', '.card'],
  insights: ['/p/acme-shop/insights', '.chart rect'],
  archive: ['/p/acme-shop/archive', '.item'],
  welcome: ['/welcome', '.welcome .done'],
  browser: ['/settings/browser', 'select'],
  'not-found': ['/nowhere', '.empty'],
} as const;

/** Calls `look` on each, once it has loaded. */
export async function tour(owner: Owner, url: string, look: (name: string) => Promise<unknown>): Promise<void> {
  const { page } = owner;
  const stop = async (name: string, loaded: string): Promise<void> => {
    await expect(page.locator(loaded).first(), name).toBeVisible();
    await look(name);
  };
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.goto(url);
  await stop('sign-in', '.sign-in');
  for (const [name, [path, loaded]] of Object.entries(PAGES)) {
    await owner.visit(path);
    await stop(name, loaded);
  }
  await owner.visit('/handoffs');
  await page.locator('.handoff-row .open').nth(1).click();
  await stop('handoff', '.handoff .fields');
  await owner.visit('/p/acme-shop?task=acme-shop-29');
  await page.getByRole('button', { name: 'Assign' }).click();
  await stop('assign', '.command');

  await owner.visit('/p/acme-shop');
  await owner.card('acme-shop-29').click({ modifiers: ['Shift'] });
  await stop('selection', '.selection');
  for (const [name, key, loaded] of [['move', 'm', '.tiles'], ['keys', '?', '.help dl'], ['new-task', 'c', '.form']] as const) {
    await page.keyboard.press(key);
    await stop(name, loaded);
    await page.keyboard.press('Escape');
    await expect(owner.dialog).toBeHidden();
  }
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search or run' }).fill('check');
  await stop('palette', '[role=option]');

  await page.evaluate("localStorage.setItem('relaybay.seen', '1')");
  await owner.visit('/inbox');
  await stop('digest', '.digest li');
}
