// What every test gets: a server of its own, an agent, and the owner's browser.

import { join } from 'node:path';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import { Agent } from './agent.ts';
import { Server } from './server.ts';

export { expect };

export const SCREENSHOT = join(import.meta.dirname, '../../server/src/demo/screenshot.png');

export class Owner {
  constructor(
    readonly page: Page,
    private readonly server: Server,
  ) {}

  /** Signs in, and waits until the page is live. */
  async visit(path: string): Promise<void> {
    await this.page.goto(this.server.signInLink(path));
    await expect(this.connection).toHaveText('Connected');
  }

  get connection(): Locator {
    return this.page.locator('.connection');
  }

  get panel(): Locator {
    return this.page.getByRole('complementary', { name: 'Task' });
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog');
  }

  get conversation(): Locator {
    return this.page.getByRole('region', { name: 'Conversation' });
  }

  get notices(): Locator {
    return this.page.getByRole('log', { name: 'Notices' });
  }

  column(stage: string): Locator {
    return this.page.locator(`[data-stage=${stage}]`);
  }

  /** With `stage`, only while it is in that column. */
  card(key: string, stage?: string): Locator {
    return (stage ? this.column(stage) : this.page).locator(`[data-task="${key}"]`);
  }

  row(key: string): Locator {
    return this.page.locator(`[data-row="${key}"]`);
  }

  step(number: number): Locator {
    return this.page.locator(`[data-step="${number}"]`);
  }

  field(name: string): Locator {
    return this.page.locator(`[data-field=${name}]`);
  }

  /** Opens a field's editor and replaces its text, without saving. */
  async type(name: string, text: string): Promise<Locator> {
    await this.field(name).getByRole('button').click();
    const editor = this.field(name).getByRole('textbox');
    await editor.fill(text);
    return editor;
  }

  /** Sends a comment on the open task or session. */
  async write(text: string): Promise<void> {
    const box = this.page.getByRole('textbox', { name: 'Write to the agent' });
    await box.fill(text);
    await box.press('Control+Enter');
    await expect(box).toHaveValue('');
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async openTab(name: string): Promise<void> {
    await this.page.getByRole('navigation', { name: 'Task' }).getByRole('link', { name }).click();
  }
}

interface Fixtures {
  /** The server's config.toml. */
  config: string;
  command: 'serve' | 'demo' | 'none';
  server: Server;
  agent: Agent;
  owner: Owner;
  /** The project acme-shop, with the task acme-shop-1. */
  shop: void;
}

export const test = base.extend<Fixtures>({
  config: ['', { option: true }],
  command: ['serve', { option: true }],

  server: async ({ config, command }, use) => {
    const server = new Server(config);
    if (command !== 'none') await server.start(command);
    await use(server);
    await server.dispose();
  },

  agent: async ({ server }, use) => {
    const agent = await Agent.connect(server);
    await use(agent);
    await agent.client.close();
  },

  shop: async ({ agent }, use) => {
    await agent.call('project_upsert', { slug: 'acme-shop', name: 'Acme Shop' });
    await agent.call('task_create', { project: 'acme-shop', title: 'Checkout page' });
    await use();
  },

  owner: async ({ page, context, server }, use) => {
    const errors: string[] = [];
    context.on('weberror', (error) => errors.push(error.error().message));
    context.on('console', (message) => {
      // The browser itself reports each refused request, and tests cause those on purpose.
      const refusal = message.text().startsWith('Failed to load resource');
      if (message.type() === 'error' && !refusal) errors.push(message.text());
    });
    await use(new Owner(page, server));
    expect(errors, 'errors in the console').toEqual([]);
  },
});

/** For tests that start with the `shop` fixture in place. */
export const shopTest = test.extend<{ withShop: void }>({
  withShop: [({ shop }, use) => use(shop), { auto: true }],
});
