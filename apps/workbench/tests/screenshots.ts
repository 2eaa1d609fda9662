// Takes pictures of every view, wide and narrow, light and dark, into test-results/screenshots.

import { type Page, expect } from "@playwright/test";

import {
  openMenu,
  playLine,
  press,
  showView,
  test,
  unfold,
  visit,
} from "./page.ts";

const SCREENS = {
  wide: { width: 1440, height: 900 },
  narrow: { width: 390, height: 844 },
};

async function takePicture(page: Page, name: string): Promise<void> {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  await page.screenshot({
    path: `test-results/screenshots/${name}.png`,
    fullPage: true,
  });
}

/** Each leaves the page as it is to be pictured, from where the one before left it. */
const SCENES: Record<string, (page: Page) => Promise<void>> = {
  async odds(page) {
    await expect(page.getByText("Exact odds")).toBeVisible();
  },
  async questions(page) {
    await unfold(page, "How does it go, round by round?");
    await unfold(page, "What causes it?");
    await unfold(page, "Find a setting that meets my targets");
    const levers = await unfold(page, "Which number matters most?");
    await levers.getByRole("img").scrollIntoViewIfNeeded();
  },
  async question(page) {
    await openMenu(page).selectOption("keepers.harm");
    await showView(page, "Play");
    await playLine(page, "harm standard 'Deep cut' body");
    await playLine(page, "harm extreme 'Impaled' body");
    await expect(page.getByRole("region", { name: "Question" })).toBeVisible();
  },
  async fight(page) {
    await openMenu(page).selectOption("dnd5e_combat.harm");
    await playLine(page, "goblin2: damage 7; cleric: damage 4");
    await press(page, "Attack");
    await page.getByRole("radio", { name: "goblin1" }).check();
    await page.getByRole("button", { name: "Undo" }).scrollIntoViewIfNeeded();
  },
  async rulebook(page) {
    await openMenu(page).selectOption("fortuna.harm");
    await showView(page, "Rulebook");
    await expect(page.locator(".rulebook h1")).toBeVisible();
  },
  async handout(page) {
    await press(page, "Players’ handout");
    await expect(page.frameLocator(".handout").locator("h1")).toBeVisible();
  },
  async dice(page) {
    await showView(page, "Dice");
    await press(page, "Roll them");
    await expect(page.locator(".chart")).toHaveCount(4);
  },
  async guide(page) {
    await showView(page, "Guide");
    await expect(page.locator(".guide h1")).toBeVisible();
  },
  async new(page) {
    await press(page, "New");
  },
};

for (const [screen, viewport] of Object.entries(SCREENS)) {
  for (const colorScheme of ["light", "dark"] as const) {
    test(`${screen}, ${colorScheme}`, async ({ page }) => {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await visit(page);
      for (const [name, arrange] of Object.entries(SCENES)) {
        await arrange(page);
        await takePicture(page, `${screen}-${colorScheme}-${name}`);
      }
    });
  }
}

test("the README's picture", async ({ page }) => {
  await visit(page);
  await press(page, "Pin as baseline");
  await page.getByRole("slider", { name: "Light divisor" }).press("ArrowRight");
  await expect(page.getByText("▼ down").first()).toBeVisible();
  await takePicture(page, "workbench");
});
