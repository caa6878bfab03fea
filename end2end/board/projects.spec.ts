import { expect, shopTest as test } from '../support/fixtures.ts';

test('a new project takes its slug from its name, and cannot replace another', async ({ page, owner, agent }) => {
  await owner.visit('/projects');
  await page.getByRole('button', { name: 'New project' }).click();
  await owner.dialog.getByLabel('Name').fill('Acme Shop!');
  await expect(owner.dialog.getByLabel('Slug')).toHaveValue('acme-shop');
  await page.keyboard.press('Enter');
  await expect(owner.dialog.getByRole('alert')).toContainText('exists already');

  await owner.dialog.getByLabel('Slug').fill('outlet');
  await owner.dialog.getByRole('button', { name: 'Create project' }).click();
  await expect(page).toHaveURL(/\/p\/outlet$/);
  await expect(page.getByText('No tasks yet')).toBeVisible();
  expect(await agent.call('project_list')).toContain('| outlet | Acme Shop! |');
});

test("editing a project shows an agent's change to the same field before it is replaced", async ({ page, owner, agent }) => {
  await owner.visit('/p/acme-shop');
  await page.getByRole('button', { name: 'Edit project' }).click();
  await owner.type('name', 'The Shop');
  await agent.call('project_upsert', { slug: 'acme-shop', name: 'Theirs', repo_path: '/srv/shop' });
  await expect(owner.dialog.getByRole('alert')).toContainText('Theirs');
  await owner.dialog.getByRole('button', { name: 'Save mine' }).click();

  await expect(page).toHaveTitle('The Shop · relaybay');
  expect(await agent.call('project_list')).toMatch(/The Shop .* \/srv\/shop/);
});

test('an unknown project or task says so', async ({ page, owner }) => {
  await owner.visit('/p/nothing');
  await expect(page.getByText('There is nothing at this address')).toBeVisible();
  await owner.visit('/t/acme-shop-99');
  await expect(page.getByText('Unknown task `acme-shop-99`')).toBeVisible();
});
