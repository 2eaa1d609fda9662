// Takes pictures of every bundled system, wide and narrow, into test-results/screenshots.

import { type Page, expect } from "@playwright/test";

import {
  exampleIds,
  openMenu,
  playLine,
  press,
  showView,
  test,
  visit,
} from "./page.ts";

const SCREENS = [
  {
    name: "wide",
    viewport: { width: 1440, height: 900 },
    colorScheme: "light",
  },
  {
    name: "narrow",
    viewport: { width: 390, height: 844 },
    colorScheme: "dark",
  },
] as const;

/** Lines that set a scenario up, measure it, or would heal what it does. */
const SKIPPED_LINE = /^\s*(use|character|measure|target|wait|end_|#|$)/;

async function takePicture(page: Page, name: string): Promise<void> {
  await page.screenshot({
    path: `test-results/screenshots/${name}.png`,
    fullPage: true,
  });
}

/** Plays the scenario's own lines, so that the sheet has something on it. */
async function playScenario(page: Page): Promise<void> {
  const allLines = await page.locator(".scenario .cm-line").allTextContents();
  const lines = allLines.filter((line) => !SKIPPED_LINE.test(line));
  await playLine(page, lines.join("; ").replaceAll("{;", "{"));
  await expect(page.locator(".step").first()).toBeVisible();
}

for (const { name, viewport, colorScheme } of SCREENS) {
  test(name, async ({ page }) => {
    test.setTimeout(0);
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await visit(page);

    for (const example of await exampleIds(page, "Bundled systems")) {
      await openMenu(page).selectOption(example);
      await showView(page, "Odds");
      await expect(page.getByText("Exact odds")).toBeVisible();
      await takePicture(page, `${name}-odds-${example}`);
      await showView(page, "Play");
      await playScenario(page);
      await takePicture(page, `${name}-play-${example}`);
    }

    await showView(page, "Rulebook");
    await expect(page.locator(".rulebook h1")).toBeVisible();
    await takePicture(page, `${name}-rulebook`);
  });
}

test("the README's picture", async ({ page }) => {
  await visit(page);
  await press(page, "Pin as baseline");
  await page.getByRole("slider", { name: "Light divisor" }).press("ArrowRight");
  await expect(page.getByText("▼ down").first()).toBeVisible();
  await takePicture(page, "workbench");
});
