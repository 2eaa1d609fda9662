// The links and stored work of each frozen release open whole. See docs/releases.md.

import { readFileSync, readdirSync } from "node:fs";

import { type Page, expect } from "@playwright/test";

import { type Frozen, type Shown, downloadTexts } from "./frozen.ts";
import {
  answerRoll,
  figure,
  group,
  openMenu,
  press,
  showView,
  test,
} from "./page.ts";
import { ROOT } from "./repository.ts";

const RELEASES = `${ROOT}/tests/releases`;

async function expectShown(page: Page, frozen: Shown): Promise<void> {
  await expect(figure(page, frozen.measure)).toHaveText(frozen.figure);
  expect(await downloadTexts(page)).toEqual(frozen.files);
}

const releases = readdirSync(RELEASES).filter((name) => /^\d+$/.test(name));

for (const release of releases) {
  const json = readFileSync(`${RELEASES}/${release}/workbench.json`, "utf8");
  const { links, stored } = JSON.parse(json) as Frozen;

  test(`release ${release}'s links open`, async ({ page }) => {
    for (const link of links) {
      await page.goto("about:blank");
      await page.goto(`./${link.fragment}`);
      await expectShown(page, link);
    }
  });

  test(`release ${release}'s stored work opens, and its game goes on`, async ({
    page,
  }) => {
    await page.addInitScript((items) => {
      for (const [key, value] of Object.entries(items)) {
        localStorage.setItem(key, value);
      }
    }, stored.items);
    await page.goto("./");
    await expectShown(page, stored);
    await expect(openMenu(page).locator("option:checked")).toHaveText(
      stored.title,
    );
    await expect(group(page, stored.measure)).toContainText(
      `was ${stored.baseline}`,
    );
    await expect(
      page.getByRole("button", { name: "Light theme" }),
    ).toBeVisible();

    await showView(page, "Play");
    await expect(
      page.getByRole("switch", { name: "I roll my own dice" }),
    ).toBeChecked();
    await expect(page.getByRole("log")).toContainText("Nausea");
    // A 7 is a miracle only under the stored house rule.
    await answerRoll(page, "3 4");
    await expect(page.getByRole("region", { name: "Question" })).toHaveCount(0);
    await expect(group(page, "clock").locator(".filled")).toHaveCount(5);
    await expect(group(page, "afflictions")).toContainText("Nausea");

    await press(page, "Undo");
    await press(page, "Undo");
    await expect(group(page, "afflictions")).not.toContainText("Nausea");
  });
}
