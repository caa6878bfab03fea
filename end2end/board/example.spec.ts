// The main job: an agent works a task over MCP while the owner watches.

import { expect, test } from '../support/fixtures.ts';

const session = 'local_8f14e45f-ceea-467f-a0b6-1f1a2b3c4d5e';
const task = 'acme-shop-1';

test('each call changes the open board with no reload and no second fetch of it', async ({ page, owner, agent }) => {
  await owner.visit('/projects');
  await expect(page.getByText('No projects yet')).toBeVisible();
  const loads: string[] = [];
  page.on('request', (request) => {
    if (request.isNavigationRequest() || /\/(board|projects)$/.test(request.url())) loads.push(new URL(request.url()).pathname);
  });

  await agent.call('project_upsert', { slug: 'acme-shop', name: 'Acme Shop' });
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Acme Shop' }).click();
  await expect(page.getByText('No tasks yet')).toBeVisible();

  const created = await agent.call('task_create', {
    project: 'acme-shop',
    title: 'Checkout page',
    branch: 'feat/checkout',
    description: 'Let customers pay by card without leaving the shop.',
    session,
    session_title: 'Checkout',
  });
  expect(created).toBe('Created **acme-shop-1** “Checkout page” · stage plan · version 1.');
  await expect(owner.card(task, 'plan')).toContainText('Checkout page');
  const desktop = owner.card(task).getByRole('link', { name: 'Open in desktop' });
  await expect(desktop).toHaveAttribute('href', `claude://claude.ai/epitaxy/${session}`);

  await agent.call('task_set_stage', { task, stage: 'dev', next_step: 'Card form', waiting_on: '-', session });
  await expect(owner.card(task, 'dev')).toContainText('Next: Card form');
  await expect(owner.card(task, 'plan')).toBeHidden();

  const reported = await agent.call('report_add', {
    task,
    body: 'verified · M · checkout works\n\nTests pass.',
    progress: '- Cart with totals\n- Card form with validation\n- Tests',
    next_step: 'Review the PR',
    waiting_on: 'reviewer',
    session,
  });
  expect(reported).toBe('Report #1 added to **acme-shop-1** (verified · M): checkout works');
  await expect(owner.card(task)).toContainText('Next: Review the PR');
  await expect(owner.card(task)).toContainText('Waiting on reviewer');
  await expect(owner.card(task).locator('.size')).toHaveText('M');

  expect(await agent.call('task_unbind_session', { task, session })).toBe(
    `Unbound Checkout (${session}) from **acme-shop-1** “Checkout page” · stage dev · version 4.`,
  );
  await expect(desktop).toBeHidden();
  expect(loads).toEqual(['/api/v1/projects/acme-shop/board']);
});

test('the client and the board both carry on across a restart', async ({ owner, agent, server }) => {
  await agent.call('project_upsert', { slug: 'acme-shop' });
  await owner.visit('/p/acme-shop');

  await server.stop('SIGKILL');
  await expect(owner.connection).toHaveText('Offline, retrying…');
  await server.start();

  expect(await agent.call('task_create', { project: 'acme-shop', title: 'After the restart' })).toContain(task);
  await expect(owner.card(task)).toContainText('After the restart');
  await expect(owner.connection).toHaveText('Connected');
});

test('the client accepts the tool list, the instructions and the resources', async ({ agent }) => {
  await agent.call('project_upsert', { slug: 'acme-shop' });
  const { tools } = await agent.client.listTools();
  expect(tools.map((tool) => tool.name)).toContain('task_patch');
  expect(agent.client.getInstructions()).toContain('project_snapshot');

  const { contents } = await agent.client.readResource({ uri: 'relaybay://project/acme-shop' });
  expect(contents).toMatchObject([{ text: await agent.call('project_snapshot', { project: 'acme-shop' }) }]);
});
