import { expect, test } from '../support/fixtures.ts';

test('a signed-out board says what to run, and a link signs in every tab', async ({ page, context, owner, server }) => {
  const other = await context.newPage();
  await other.goto(server.url);
  await page.goto(server.url);
  await expect(page.getByText('relaybay open', { exact: true })).toBeVisible();

  await owner.visit('/');
  await expect(page).toHaveURL(`${server.url}/welcome`);
  await expect(other.getByText('Get started')).toBeVisible();
  expect(await context.cookies()).toEqual([]);
});

test('a link works once', async ({ page, browser, owner, server }) => {
  const link = server.signInLink();
  await page.goto(link);
  await expect(owner.connection).toHaveText('Connected');

  const stranger = await browser.newPage();
  await stranger.goto(link);
  await expect(stranger.getByRole('alert')).toContainText('already used or has expired');
  await stranger.close();

  await page.goto('about:blank');
  await page.goto(link);
  await expect(owner.connection).toHaveText('Connected');
});

test('rotating the owner token signs an open board out', async ({ page, owner, server, agent }) => {
  await owner.visit('/');
  server.cli('token', '--owner', '--rotate');
  await agent.call('project_upsert', { slug: 'unseen' });

  await expect(page.getByRole('alert')).toContainText('no longer valid');
  await owner.visit('/');
  await expect(page.getByRole('link', { name: 'unseen' })).toBeVisible();
});

test('signing out forgets the token', async ({ page, owner }) => {
  await owner.visit('/settings/browser');
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.reload();
  await expect(page.getByText('Sign in from your terminal')).toBeVisible();
});
