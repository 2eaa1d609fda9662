// A step of tests/releases/freeze. It uses the workbench as a visitor would, and records the links
// and the storage that this makes, for releases.test.ts.

import { writeFileSync } from "node:fs";

import { type Page, expect } from "@playwright/test";

import { type Frozen, type Shown, downloadTexts } from "./frozen.ts";
import {
  figure,
  group,
  playLine,
  press,
  renameWork,
  shareLink,
  showView,
  test,
  visit,
  write,
} from "./page.ts";

const HOUSE_RULE =
  'Ruleset(format: 1, name: "Été 🎲", extends: "fortuna", settings: { "miracle_on": Change(7) })\n';
const MIDNIGHT =
  'use "fortuna.ron"\ncharacter Þóra clock=5\nharm 1\nmeasure dead # “at midnight”\n';
const TITLE = "Þóra’s last night";
const BASELINE = "91.67%";

test("record links and stored work", async ({ page }) => {
  const folder = process.env.HARM_FREEZE_INTO;
  if (!folder) throw new Error("run tests/releases/freeze");

  // One link has a whole system, and the other a house rule over a bundled one.
  await visit(page, "homebrew/brink-odds.harm");
  const homebrew = await recordShown(page, "one.dead", "30.84%");
  const homebrewLink = { ...homebrew, fragment: await shareFragment(page) };

  await writeHouseRuleOverBaseline(page);
  const own = await recordShown(page, "dead", "41.67%");
  const ownLink = { ...own, fragment: await shareFragment(page) };

  await renameWork(page, TITLE);
  await press(page, "Dark theme");
  await playUpToARoll(page);

  const frozen: Frozen = {
    links: [homebrewLink, ownLink],
    stored: {
      ...own,
      items: await storedItems(page),
      title: TITLE,
      baseline: BASELINE,
    },
  };
  const json = `${JSON.stringify(frozen, null, 2)}\n`;
  writeFileSync(`${folder}/workbench.json`, json, { flag: "wx" });
});

async function recordShown(
  page: Page,
  measure: string,
  expected: string,
): Promise<Shown> {
  await expect(figure(page, measure)).toHaveText(expected);
  return { files: await downloadTexts(page), measure, figure: expected };
}

async function shareFragment(page: Page): Promise<string> {
  return new URL(await shareLink(page)).hash;
}

async function writeHouseRuleOverBaseline(page: Page): Promise<void> {
  await visit(page, "fortuna.harm");
  await write(
    page,
    "Scenario",
    "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead",
  );
  await expect(figure(page, "dead")).toHaveText(BASELINE);
  await press(page, "Pin as baseline");
  await write(page, "Ruleset", HOUSE_RULE);
  await write(page, "Scenario", MIDNIGHT);
}

/** Leaves a game with one turn to undo, and waiting on the visitor's own dice. */
async function playUpToARoll(page: Page): Promise<void> {
  await showView(page, "Play");
  await page.getByRole("switch", { name: "I roll my own dice" }).check();
  await playLine(page, 'afflict "Nausea" "might"');
  await expect(group(page, "afflictions")).toContainText("Nausea");
  await playLine(page, "harm 1");
  await expect(page.getByLabel("Faces that the dice show")).toBeVisible();
}

async function storedItems(page: Page): Promise<Record<string, string>> {
  const { origins } = await page.context().storageState();
  const items = origins[0]?.localStorage ?? [];
  return Object.fromEntries(items.map(({ name, value }) => [name, value]));
}
