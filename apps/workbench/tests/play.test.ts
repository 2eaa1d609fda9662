// The Play view, and every view's accessibility.

import { AxeBuilder } from "@axe-core/playwright";
import { type Page, expect } from "@playwright/test";

import {
  answerRoll,
  editor,
  group,
  press,
  showView,
  test,
  visit,
  write,
} from "./page.ts";

test("a question is answered, the log leads to the rule, and undo takes it back", async ({
  page,
}) => {
  await visit(page, "keepers.harm");
  await showView(page, "Play");
  const form = page.getByRole("form", { name: "Harm" });
  await form.getByLabel("Level").selectOption("extreme");
  await form.getByLabel("Name").fill("Impaled");
  await page.keyboard.press("Enter");

  await expect(page.getByRole("button", { name: /^Resist/ })).toBeFocused();
  await page.reload();
  await showView(page, "Play");
  await press(page, /^Resist/);
  await expect(group(page, "stress")).toContainText("2/9");
  await expect(group(page, "harms")).toContainText("Impaled");

  await page
    .getByRole("log")
    .getByRole("button", { name: /chooses resist/ })
    .click();
  await expect(editor(page, "Ruleset")).toBeFocused();
  await expect(page.locator(".ruleset .cm-activeLine")).toContainText(
    /facing_death|resist/,
  );

  await press(page, "Undo");
  await expect(group(page, "stress")).toContainText("0/9");
  await expect(page.getByRole("region", { name: "Question" })).toHaveCount(0);
});

test("a homebrew system gets a sheet, typed dice, timers and refusals", async ({
  page,
}) => {
  await visit(page);
  await write(
    page,
    "Ruleset",
    `Ruleset(format: 1, name: "Frost", tracks: { "chill": Track(max: 8, drawn_as: Clock) },
      healing: { "thaw": Window(heals: "chill", after: "3h") },
      events: { "gust": Event(refused_if: { "chill > 4": "Too cold to feel it." }, then: "mark chill (roll wind 2d4)") })`,
  );
  await showView(page, "Play");
  await page.getByRole("switch", { name: "I roll my own dice" }).check();
  await press(page, "Apply gust");
  await answerRoll(page, "9");
  await expect(page.getByRole("alert")).toContainText("9");
  await answerRoll(page, "2 3");
  await expect(group(page, "chill").locator(".clock .filled")).toHaveCount(5);

  await press(page, "Apply gust");
  await expect(page.getByRole("alert")).toContainText("Too cold to feel it.");
  await press(page, "1 hour");
  await expect(group(page, "Timers")).toContainText("Thaw in 2h");
  await press(page, "8 hours");
  await expect(group(page, "chill")).toContainText("2/8");
});

const PHONE = { width: 360, height: 740 };

/** Each view, and something that is there once it has been drawn. */
const VIEWS = [
  { name: "Odds", drawn: ".figure" },
  { name: "Play", drawn: ".sheet" },
  { name: "Rulebook", drawn: ".rulebook h2" },
];

async function accessibilityFaults(page: Page): Promise<string[]> {
  const axe = new AxeBuilder({ page }).withTags([
    "wcag2a",
    "wcag2aa",
    "wcag21aa",
  ]);
  const { violations } = await axe.analyze();
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html}`),
  );
}

test("each view passes axe's checks, in light and dark, and fits a phone", async ({
  page,
}) => {
  await page.setViewportSize(PHONE);
  await visit(page, "fortuna.harm");
  for (const { name, drawn } of VIEWS) {
    await showView(page, name);
    await expect(page.locator(drawn).first()).toBeVisible();
    const width = await page.evaluate(
      () => document.documentElement.scrollWidth,
    );
    expect(width).toBe(PHONE.width);

    expect(await accessibilityFaults(page), `${name}, light`).toEqual([]);
    await press(page, "Dark theme");
    expect(await accessibilityFaults(page), `${name}, dark`).toEqual([]);
    await press(page, "Light theme");
  }
});
