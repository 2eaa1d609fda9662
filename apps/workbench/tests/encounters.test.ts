// The Play view with several characters, who act on each other.

import { readFileSync } from "node:fs";

import { type Page, expect } from "@playwright/test";

import {
  group,
  playLine,
  press,
  showView,
  test,
  visit,
  write,
} from "./page.ts";
import { ROOT } from "./repository.ts";

const CAST = `side party {
    character Ana  # a } in a comment; character Ghost
}
gm side rats { characters 2 rat vigour=3 }
character Bo; character Cy`;

function characterButtons(page: Page) {
  return group(page, "Characters").getByRole("button");
}

test("sides are seated, a target is picked, and shared things are drawn", async ({
  page,
}) => {
  const skirmish = `${ROOT}/tests/cases/encounters/skirmish.ron`;
  await visit(page);
  await page.getByLabel("Files to open").setInputFiles([
    {
      name: "skirmish.ron",
      mimeType: "text/plain",
      buffer: readFileSync(skirmish),
    },
    {
      name: "rats.harm",
      mimeType: "text/plain",
      buffer: Buffer.from(`use "skirmish.ron"\n${CAST}`),
    },
  ]);
  await showView(page, "Play");
  await expect(characterButtons(page)).toHaveText([
    "Ana",
    "rat1",
    "rat2",
    "Bo",
    "Cy",
  ]);
  await expect(group(page, "guard")).toContainText("nobody");

  await playLine(page, "rat2: set hp=1");
  await expect(page.getByRole("log")).toContainText("set hp=1");
  await page.getByLabel("Target").selectOption({ label: "rat2" });
  await press(page, "Apply attack");
  await expect(page.getByRole("region", { name: "Question" })).toContainText(
    "The GM chooses for rat2",
  );
  await press(page, "Take it");

  await expect(page.getByRole("log")).toContainText("rat2: Hp 1 → 0");
  await expect(
    page.getByRole("region", { name: "Shared things" }),
  ).toContainText("1/2");

  await playLine(page, "leave rat2");
  await expect(page.getByLabel("Target").locator("option")).toHaveText([
    "(pick someone)",
    "Ana",
    "rat1",
    "Bo",
    "Cy",
  ]);
});

test("a bundled fight can be played", async ({ page }) => {
  await visit(page);
  await write(page, "Scenario", "use dnd5e_combat\ncharacters 2 orc");
  await showView(page, "Play");
  await expect(characterButtons(page)).toHaveText(["orc1", "orc2"]);
  await press(page, "Attack");
  await page.getByLabel("Target").selectOption({ label: "orc2" });
  await press(page, "Apply attack");
  await expect(page.getByRole("log")).toContainText("attack target=orc2");
});
