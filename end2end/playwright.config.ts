import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from '@playwright/test';

/** The system's browser: `CHROMIUM` if that is set, else the first one on PATH. */
function chromium(): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => folders.map((it) => join(it, name)));
  const found = process.env.CHROMIUM ?? candidates.find((file) => existsSync(file));
  if (!found) throw new Error('The tests need Chromium. Install it, or set CHROMIUM to its program.');
  return found;
}

export default defineConfig({
  fullyParallel: true,
  forbidOnly: !!process.env.CI,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 860 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: chromium() },
  },
  projects: [
    { name: 'board', testDir: 'board' },
    { name: 'screenshots', testDir: 'screenshots' },
    { name: 'bench', testDir: 'bench', workers: 1, timeout: 300_000 },
  ],
});
