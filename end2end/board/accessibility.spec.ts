import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '../support/fixtures.ts';
import { tour } from '../support/tour.ts';

test.use({ command: 'demo' });

for (const [colorScheme, width] of [['light', 1440], ['dark', 1440], ['dark', 390]] as const) {
  test(`every page of the demo is filled, fits and passes axe: ${colorScheme}, ${width} px`, async ({ page, owner, server }) => {
    test.setTimeout(300_000);
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    await tour(owner, server.url, async (name) => {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      expect.soft(violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ''}`), name).toEqual([]);
      const tooWide = await page.locator('body, .sheet, .panel').evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
      expect.soft(tooWide, `${name} scrolls sideways`).toBe(0);
    });
  });
}

test('the focus is visible, and nothing moves when motion is to be reduced', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop');
  await expect(page.locator('.card').first()).toBeVisible();
  await page.keyboard.press('j');
  await expect(page.locator('.card').first()).toHaveCSS('outline-style', 'solid');
  await page.keyboard.press('Enter');
  await expect(owner.panel).toHaveCSS('animation-name', 'appear');
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect(owner.panel).toHaveCSS('animation-name', 'none');
});

test('Insights draws the past weeks, and each chart is a table too', async ({ page, owner }) => {
  await owner.visit('/p/acme-shop/insights');
  await expect(page.getByRole('figure')).toHaveCount(6);
  for (const chart of await page.getByRole('figure').all()) await expect(chart.locator('rect').first()).toBeVisible();
  await page.getByRole('combobox', { name: 'Period' }).selectOption('7');
  const stages = page.getByRole('figure', { name: 'Tasks by stage' });
  await expect(stages.locator('tbody tr')).toHaveCount(7);
  await stages.getByText('As a table').click();
  await expect(stages.locator('tbody tr').first().getByRole('cell')).toHaveText(['3', '3', '2', '1', '1', '22']);
});
