import { defineConfig } from '@playwright/test';
import { findProgram } from './support/programs.ts';

const executablePath = process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
if (!executablePath) throw new Error('The tests need Chromium. Install it, or set CHROMIUM to its program.');

export default defineConfig({
  fullyParallel: true,
  forbidOnly: !!process.env.CI,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 10_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 860 },
    screenshot: 'only-on-failure',
    launchOptions: { executablePath },
  },
  projects: [
    { name: 'board', testDir: 'board' },
    { name: 'clients', testDir: 'clients', workers: 1, timeout: 120_000 },
    { name: 'screenshots', testDir: 'screenshots', timeout: 300_000 },
    { name: 'bench', testDir: 'bench', workers: 1, timeout: 300_000 },
  ],
});
