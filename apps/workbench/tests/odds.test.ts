// The Odds view, and the editors that feed it.

import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import {
  download,
  editor,
  exampleIds,
  figure,
  group,
  openMenu,
  press,
  test,
  visit,
  write,
} from "./page.ts";
import { ROOT, commandLineOdds, percentOf } from "./repository.ts";

const FIGHT = `${ROOT}/examples/kodranni.harm`;

test("odds and a chart show without a click, and a slider moves them against a baseline @firefox", async ({
  page,
}) => {
  await visit(page);
  const before = commandLineOdds(FIGHT);
  const after = commandLineOdds(FIGHT, "--set", "light_divisor=3");
  await expect(figure(page, "dying")).toHaveText(percentOf(before, "dying"));
  await expect(
    page.getByRole("img", { name: "Still going after each round" }),
  ).toBeVisible();

  await press(page, "Pin as baseline");
  await page.getByRole("slider", { name: "Light divisor" }).press("ArrowRight");
  await expect(figure(page, "dying")).toHaveText(percentOf(after, "dying"));
  await expect(group(page, "dying")).toContainText(
    `was ${percentOf(before, "dying")} ▼ down`,
  );
  await expect(editor(page, "Scenario")).toContainText(
    "use kodranni light_divisor=3",
  );
});

test("a chart downloads as a picture", async ({ page }) => {
  await visit(page);
  const picture = await download(page, /Download PNG: Still going/);
  const bytes = readFileSync(await picture.path());
  expect(bytes.toString("latin1", 1, 4)).toBe("PNG");
});

test("an edit to the ruleset gives the command line's figures for the downloaded files", async ({
  page,
}, info) => {
  await visit(page);
  const text = readFileSync(`${ROOT}/rulesets/kodranni.ron`, "utf8");
  const edited = text.replace(
    /("light_divisor": +Setting\(default: )2/,
    (_, start: string) => `${start}1`,
  );
  await write(page, "Ruleset", edited);
  for (const kind of ["ron", "harm"]) {
    const file = await download(page, `Download .${kind}`);
    await file.saveAs(info.outputPath(file.suggestedFilename()));
  }

  const ofDownloads = commandLineOdds(info.outputPath("kodranni.harm"));
  const ofSetting = commandLineOdds(FIGHT, "--set", "light_divisor=1");
  const expected = percentOf(ofDownloads, "dying");
  expect(expected).toBe(percentOf(ofSetting, "dying"));
  await expect(figure(page, "dying")).toHaveText(expected);
});

test("a slip is underlined, and the ruleset's names are completed", async ({
  page,
}) => {
  await visit(page);
  await write(
    page,
    "Scenario",
    "use fortuna\nharm 1\nafflict '🎲' 'luck' penalty=clok\n",
  );
  await expect(page.locator(".cm-lintRange-error")).toHaveText("clok");
  await expect(page.getByRole("region", { name: "Problems" })).toContainText(
    "did you mean clock?",
  );

  await write(page, "Scenario", "use fortuna\nharm 1\nmeasure ");
  await page.keyboard.type("uncons");
  await page.getByRole("option", { name: /^unconscious/ }).click();
  await expect(figure(page, "unconscious")).toHaveText("0.00%");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);

  await write(
    page,
    "Ruleset",
    'Ruleset(format: 1, name: "x", events: { "harm": Event(then: "mark bleding") })',
  );
  await expect(page.locator(".ruleset .cm-lintRange-error")).toHaveText(
    "bleding",
  );
});

test("a problem that is too large is sampled, and says so", async ({
  page,
}) => {
  await visit(page);
  await write(
    page,
    "Scenario",
    "use fortuna\nlet a = 1d100000\nlet b = 1d100000\nharm 1\nmeasure big = a * b > 0",
  );
  await expect(page.getByRole("status")).toContainText("sampled from");
  await expect(figure(page, "big")).toHaveText("100.00%");
});

test("an endless scenario leaves the page working, and the next edit cancels it", async ({
  page,
}) => {
  await visit(page);
  await write(
    page,
    "Scenario",
    "use fortuna\nrepeat until false { bedrest }\nmeasure dead",
  );
  await expect(page.getByRole("status")).toContainText(
    "never end: the chance is 100.00%",
  );
  await write(
    page,
    "Scenario",
    "use fortuna\nrepeat 999999999 { repeat 999999999 { afflict 'a' 'b'; wait 1d9 * 1h } }\nmeasure rounds",
  );
  await expect(page.getByText("Working…")).toBeVisible();
  await write(
    page,
    "Scenario",
    "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead",
  );
  await expect(figure(page, "dead")).toHaveText("91.67%");
});

test("every example opens with odds, and no problem", async ({ page }) => {
  await visit(page);
  const examples = await exampleIds(page);
  expect(examples.length).toBeGreaterThan(8);
  for (const example of examples) {
    await openMenu(page).selectOption(example);
    await expect(page.getByText("No problems"), example).toBeVisible();
    await expect(page.locator(".figure strong").first(), example).toHaveText(
      /\d/,
    );
  }
});
