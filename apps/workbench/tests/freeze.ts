// A step of tests/releases/freeze: uses the workbench as a visitor would, and keeps the links and storage that it makes.

import { writeFileSync } from "node:fs";

import { type Page, expect } from "@playwright/test";

import { type Frozen, type Shown, downloads } from "./frozen.ts";
import { figure, named, press, test, view, visit, write } from "./page.ts";

const HOUSE_RULE =
  'Ruleset(format: 1, name: "Été 🎲", extends: "fortuna", settings: { "miracle_on": Change(7) })\n';
const MIDNIGHT =
  'use "fortuna.ron"\ncharacter Þóra clock=5\nharm 1\nmeasure dead # “at midnight”\n';

async function shown(
  page: Page,
  measure: string,
  expected: string,
): Promise<Shown> {
  await expect(figure(page, measure)).toHaveText(expected);
  return { files: await downloads(page), measure, figure: expected };
}

async function fragment(page: Page): Promise<string> {
  await press(page, "Share a link");
  return new URL(await page.getByLabel("Link", { exact: true }).inputValue())
    .hash;
}

test("record links and stored work", async ({ page }) => {
  const folder = process.env.HARM_FREEZE_INTO;
  if (!folder) throw new Error("run tests/releases/freeze");

  // One link has a whole system, and the other a house rule over a bundled one.
  await visit(page, "homebrew/brink-odds.harm");
  const homebrew = {
    ...(await shown(page, "one.dead", "30.84%")),
    fragment: await fragment(page),
  };

  await visit(page, "fortuna.harm");
  await write(
    page,
    "Scenario",
    "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead",
  );
  const baseline = "91.67%";
  await expect(figure(page, "dead")).toHaveText(baseline);
  await press(page, "Pin as baseline");
  await write(page, "Ruleset", HOUSE_RULE);
  await write(page, "Scenario", MIDNIGHT);
  const own = await shown(page, "dead", "41.67%");
  const links = [homebrew, { ...own, fragment: await fragment(page) }];

  const title = "Þóra’s last night";
  page.once("dialog", (dialog) => void dialog.accept(title));
  await press(page, "Rename");
  await press(page, "Dark theme");
  await view(page, "Play");
  await page.getByRole("switch", { name: "I roll my own dice" }).check();
  await page.getByText("Type a line").click();
  await page
    .getByLabel("Line", { exact: true })
    .fill('afflict "Nausea" "might"');
  await press(page, "Play it");
  await expect(named(page, "afflictions")).toContainText("Nausea");
  await page.getByLabel("Line", { exact: true }).fill("harm 1");
  await press(page, "Play it");
  await expect(page.getByLabel("Faces or total")).toBeVisible();

  const [origin] = (await page.context().storageState()).origins;
  const items = Object.fromEntries(
    origin?.localStorage.map(({ name, value }) => [name, value]) ?? [],
  );
  const frozen: Frozen = { links, stored: { ...own, items, title, baseline } };
  writeFileSync(
    `${folder}/workbench.json`,
    `${JSON.stringify(frozen, null, 2)}\n`,
    { flag: "wx" },
  );
});
