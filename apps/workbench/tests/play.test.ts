import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";

import { editor, named, press, test, view, visit, write } from "./page.ts";

test("a question is answered, the log leads to the rule, and undo takes it back", async ({
  page,
}) => {
  await visit(page, "keepers.harm");
  await view(page, "Play");
  const form = page.getByRole("form", { name: "Harm" });
  await form.getByLabel("Level").selectOption("extreme");
  await form.getByLabel("Name").fill("Impaled");
  await page.keyboard.press("Enter");

  await expect(page.getByRole("button", { name: /^Resist/ })).toBeFocused();
  await page.reload();
  await view(page, "Play");
  await press(page, /^Resist/);
  await expect(named(page, "stress")).toContainText("2/9");
  await expect(named(page, "harms")).toContainText("Impaled");

  await page
    .getByRole("log")
    .getByRole("button", { name: /chooses resist/ })
    .click();
  await expect(editor(page, "Ruleset")).toBeFocused();
  await expect(page.locator(".ruleset .cm-activeLine")).toContainText(
    /facing_death|resist/,
  );

  await press(page, "Undo");
  await expect(named(page, "stress")).toContainText("0/9");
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
  await view(page, "Play");
  await page.getByRole("switch", { name: "I roll my own dice" }).check();
  await press(page, "Apply gust");
  await page.getByLabel("Faces or total").fill("9");
  await press(page, "Answer");
  await expect(page.getByRole("alert")).toContainText("9");
  await page.getByLabel("Faces or total").fill("2 3");
  await press(page, "Answer");
  await expect(named(page, "chill").locator(".clock .filled")).toHaveCount(5);

  await press(page, "Apply gust");
  await expect(page.getByRole("alert")).toContainText("Too cold to feel it.");
  await press(page, "1 hour");
  await expect(named(page, "Timers")).toContainText("Thaw in 2h");
  await press(page, "8 hours");
  await expect(named(page, "chill")).toContainText("2/8");
});

test("each view passes axe's checks, in light and dark, and fits a phone", async ({
  page,
}) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await visit(page, "fortuna.harm");
  for (const [name, ready] of Object.entries({
    Odds: ".figure",
    Play: ".sheet",
    Rulebook: ".rulebook h2",
  })) {
    await view(page, name);
    await expect(page.locator(ready).first()).toBeVisible();
    expect(
      await page.evaluate(() => document.documentElement.scrollWidth),
    ).toBe(360);
    for (const next of ["Dark theme", "Light theme"]) {
      const { violations } = await new AxeBuilder({ page })
        .withTags(["wcag2a", "wcag2aa", "wcag21aa"])
        .analyze();
      expect(
        violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html }) => `${name}, ${id}: ${html}`),
        ),
      ).toEqual([]);
      await press(page, next);
    }
  }
});
