// The Play view, and every view's accessibility.

import { AxeBuilder } from "@axe-core/playwright";
import { type Page, expect } from "@playwright/test";

import {
  answerRoll,
  editor,
  figure,
  group,
  log,
  playLine,
  press,
  showView,
  startWith,
  test,
  visit,
  write,
} from "./page.ts";

test("a question is answered, the log leads to the rule, and undo takes it back @firefox", async ({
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
  await write(page, "Scenario", 'use "kodranni.ron"');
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

test("faces and a total have a box each, so a pool of one die is not misread", async ({
  page,
}) => {
  await startWith(page, "use kodranni\ncharacter bleeding=3 dying=true");
  await showView(page, "Play");
  await page.getByRole("switch", { name: "I roll my own dice" }).check();
  for (const [face, successes] of [
    ["1", "0 successes"],
    ["6", "1 success"],
  ] as const) {
    await playLine(page, "stabilise pool=1");
    await answerRoll(page, face);
    await expect(log(page).locator(".steps").first()).toContainText(
      `${face}, for ${successes}`,
    );
    await press(page, "Undo");
  }
  await playLine(page, "stabilise pool=3");
  await page.getByLabel("Or how many show 5 or more").fill("2");
  await press(page, "Answer");
  await expect(page.getByRole("tabpanel")).toContainText("2 successes");
});

test("a slip in the settings stops Play and the Rulebook, and drops none", async ({
  page,
}) => {
  await startWith(page, "use kodranni track_max=5 light_divsor=3");
  for (const view of ["Play", "Rulebook"]) {
    await showView(page, view);
    await expect(page.getByRole("tabpanel")).toContainText(
      "did you mean light_divisor?",
    );
    await expect(page.locator(".sheet, .rulebook")).toHaveCount(0);
  }
  await write(page, "Scenario", "use kodranni track_max=5 light_divisor=3");
  await showView(page, "Play");
  await expect(group(page, "bleeding")).toContainText("0/5");
});

test("a character may use a let, and one with a slip is not replaced in silence", async ({
  page,
}) => {
  await startWith(
    page,
    "use fortuna\nlet hurt = 2\ncharacter Ada clock=hurt\nharm 1",
  );
  await showView(page, "Play");
  await expect(group(page, "clock")).toContainText("2/6");

  await write(page, "Scenario", "use fortuna\ncharacter Ada clok=2");
  await expect(page.getByRole("alert").first()).toContainText(
    "did you mean clock?",
  );
  await expect(page.locator(".sheet")).toHaveCount(0);
  await press(page, "Start without the scenario’s characters");
  await expect(group(page, "clock")).toContainText("0/6");
});

test("each case has its own characters, settings and odds", async ({
  page,
}) => {
  await startWith(
    page,
    `use fortuna
    case "usual" { character clock=5; harm 1; measure dead }
    case "lucky" miracle_on=7 { character clock=4; harm 1; harm 1; measure dead }`,
  );
  await expect(figure(page, "dead")).toHaveText("91.67%");
  await expect(
    page.getByText("The other cases have not been played"),
  ).toBeVisible();
  await press(page, "Pin as baseline");
  await page.getByLabel("Case").selectOption("lucky");
  await expect(
    page.getByText("The baseline is of the case “usual”"),
  ).toBeVisible();
  await expect(figure(page, "dead")).toHaveText("41.67%");
  await showView(page, "Play");
  await expect(group(page, "clock")).toContainText("4/6");
});

test("a game says when the scenario's characters have moved on without it", async ({
  page,
}) => {
  await startWith(page, "use fortuna\ncharacter armor=1");
  await showView(page, "Play");
  await playLine(page, "harm 3");
  await expect(group(page, "clock")).toContainText("2/6");
  await write(page, "Scenario", "use fortuna\ncharacter armor=2");
  const note = page.getByText("characters have changed since this game began");
  await expect(note).toBeVisible();
  await press(page, "New game");
  await expect(group(page, "armor")).toContainText("2");
  await expect(note).toHaveCount(0);
});

test("a double-click applies an event once", async ({ page }) => {
  await visit(page, "fortuna.harm");
  await showView(page, "Play");
  await page.getByRole("button", { name: "Apply harm" }).dblclick();
  await press(page, "10 min");
  await expect(log(page)).toContainText("wait");
  await expect(log(page).locator(".steps")).toHaveCount(2);
});

test("the log is one stop for the Tab key, and the arrows move within it", async ({
  page,
}) => {
  await visit(page, "fortuna.harm");
  await showView(page, "Play");
  await playLine(page, "harm 4");
  await expect(log(page)).toContainText("Clock");
  await log(page).press("ArrowDown");
  await expect(log(page).getByRole("button").first()).toBeFocused();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("button", { name: "10 min" })).toBeFocused();
});

const PHONE = { width: 360, height: 740 };

/** Each view, and something that is there once it has been drawn. */
const VIEWS = [
  { name: "Odds", drawn: ".figure" },
  { name: "Play", drawn: ".sheet" },
  { name: "Rulebook", drawn: ".rulebook h2" },
  { name: "Dice", drawn: ".chart" },
  { name: "Guide", drawn: ".guide h2" },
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

test("on a phone, a question, a refusal and a slip come into sight", async ({
  page,
}) => {
  await page.setViewportSize(PHONE);
  await visit(page, "keepers.harm");
  await showView(page, "Play");
  await playLine(page, "tend 'Nothing'");
  await expect(page.locator(".actions [role=alert]")).toBeInViewport({
    ratio: 0.99,
  });
  await playLine(page, "harm extreme 'Impaled' body");
  await expect(
    page.getByRole("heading", { name: /The player chooses/ }),
  ).toBeInViewport({ ratio: 0.99 });

  await write(page, "Scenario", "use keepers\nmeasure stres");
  await expect(page.getByRole("button", { name: /1 problem/ })).toBeInViewport({
    ratio: 0.99,
  });
});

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
