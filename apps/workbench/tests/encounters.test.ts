// The Play view with several characters, who act on each other.

import { readFileSync } from "node:fs";

import { type Page, expect } from "@playwright/test";

import {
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
import { ROOT } from "./repository.ts";

const CAST = `side party {
    character Ana  # a } in a comment; character Ghost
}
gm side rats { characters 2 rat vigour=3 }
character Bo; character Cy`;

function characterButtons(page: Page) {
  return group(page, "Characters").locator("button > b");
}

function target(page: Page, name: string) {
  return group(page, "Target").getByRole("radio", { name, exact: true });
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
  await target(page, "rat2").check();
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
  await expect(characterButtons(page)).toHaveText(["Ana", "rat1", "Bo", "Cy"]);
  await expect(target(page, "rat2")).toHaveCount(0);
});

test("a bundled fight can be played", async ({ page }) => {
  await visit(page);
  await write(page, "Scenario", "use dnd5e_combat\ncharacters 2 orc");
  await showView(page, "Play");
  await expect(characterButtons(page)).toHaveText(["orc1", "orc2"]);
  await press(page, "Attack");
  await target(page, "orc2").check();
  await press(page, "Apply attack");
  await expect(page.getByRole("log")).toContainText("attack target=orc2");
});

test("the party fight shows everyone by side, and characters join and leave", async ({
  page,
}) => {
  await visit(page, "dnd5e_combat.harm");
  await showView(page, "Play");
  await expect(group(page, "party").getByRole("button")).toHaveCount(4);
  await expect(group(page, "goblins").getByRole("button")).toHaveCount(6);
  await playLine(page, "goblin2: damage 7");
  await expect(group(page, "goblins").getByRole("button").nth(1)).toContainText(
    /0\/7.*Dead/,
  );

  await group(page, "goblins").getByRole("button").nth(1).click();
  await page.reload();
  await press(page, "goblin2 leaves the game");
  await expect(group(page, "goblins").getByRole("button")).toHaveCount(5);

  await page.getByText("Add a character").click();
  await page.getByLabel("Called").fill("Wolf");
  await page.getByLabel("On the side").fill("beasts");
  await press(page, "Add");
  await expect(group(page, "beasts")).toContainText("Wolf");
  await press(page, "Undo");
  await expect(group(page, "beasts")).toHaveCount(0);
  await press(page, "Undo");
  await expect(group(page, "goblins").getByRole("button")).toHaveCount(6);
});

test("as time passes, the log and the question say whose each step is", async ({
  page,
}) => {
  await startWith(page, "use fortuna\ncharacter clock=5");
  await showView(page, "Play");
  await playLine(page, "character Bo clock=1");
  await page.getByRole("switch", { name: "I roll my own dice" }).check();
  await press(page, "8 hours");
  await expect(
    page.getByRole("heading", { name: /Roll 2d6 for the character/ }),
  ).toBeVisible();
  await page.getByLabel("Or the total of 2d6").fill("3");
  await press(page, "Answer");
  await expect(log(page)).toContainText("The character: Now dead");
  await expect(log(page)).toContainText("Bo: Clock 1 → 0");
});
