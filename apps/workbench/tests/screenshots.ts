// Pictures of every bundled system, wide and narrow, to be looked at. They go in test-results/screenshots.

import { type Page, expect } from "@playwright/test";

import { everyExample, menu, press, test, view, visit } from "./page.ts";

const shoot = (page: Page, name: string) =>
  page.screenshot({
    path: `test-results/screenshots/${name}.png`,
    fullPage: true,
  });

/** Plays the scenario's own lines, so that the sheet has something on it. */
async function playScenario(page: Page) {
  const text = await page.locator(".scenario .cm-line").allTextContents();
  const lines = text.filter(
    (line) => !/^\s*(use|character|measure|target|wait|end_|#|$)/.test(line),
  );
  await page.getByText("Type a line").click();
  await page
    .getByLabel("Line", { exact: true })
    .fill(lines.join("; ").replaceAll("{;", "{"));
  await press(page, "Play it");
  await expect(page.locator(".step").first()).toBeVisible();
}

for (const [shape, width, height, colorScheme] of [
  ["wide", 1440, 900, "light"],
  ["narrow", 390, 844, "dark"],
] as const) {
  test(shape, async ({ page }) => {
    test.setTimeout(0);
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    await visit(page);
    for (const example of await everyExample(
      page,
      "[label='Bundled systems']",
    )) {
      await menu(page).selectOption(example);
      await view(page, "Odds");
      await expect(page.getByText("Exact odds")).toBeVisible();
      await shoot(page, `${shape}-odds-${example}`);
      await view(page, "Play");
      await playScenario(page);
      await shoot(page, `${shape}-play-${example}`);
    }
    await view(page, "Rulebook");
    await expect(page.locator(".rulebook h1")).toBeVisible();
    await shoot(page, `${shape}-rulebook`);
  });
}

test("the README's", async ({ page }) => {
  await visit(page);
  await press(page, "Pin as baseline");
  await page.getByRole("slider", { name: "Light divisor" }).press("ArrowRight");
  await expect(page.getByText("▼ down").first()).toBeVisible();
  await shoot(page, "workbench");
});
