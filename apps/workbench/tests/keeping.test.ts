// No work is lost: not to another tab, a reload, a slip of the hand or a full storage.

import { type Page, expect } from "@playwright/test";

import {
  editor,
  figure,
  group,
  link,
  log,
  openFiles,
  openMenu,
  playLine,
  press,
  problems,
  renameWork,
  showView,
  startWith,
  test,
  visit,
  write,
} from "./page.ts";

const MIDNIGHT = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead";
const FRESH = "use fortuna\nmeasure clock";

const BASE =
  'Ruleset(format: 1, name: "Base", settings: { "size": 1 }, tracks: { "hurt": Number }, events: { "hit": Event(then: "hurt += size") })';
const HOUSE =
  'Ruleset(format: 1, name: "5e/OSR", extends: "base.ron", settings: { "size": Change(3) })';
const FIGHT = 'use "house.ron"\nhit\nmeasure hurt';

async function playTurn(
  page: Page,
  line: string,
  clock: string,
): Promise<void> {
  await playLine(page, line);
  await expect(group(page, "clock")).toContainText(clock);
}

function openTitle(page: Page) {
  return openMenu(page).locator("option:checked");
}

test("two tabs play one game, keep each other's changes, and each reloads to its own work @firefox", async ({
  page,
  context,
}) => {
  await startWith(page, FRESH);
  await showView(page, "Play");
  const other = await context.newPage();
  await other.goto("./");
  await showView(other, "Play");

  await renameWork(page, "Monday");
  for (const clock of ["1/6", "2/6", "3/6"]) {
    await playTurn(page, "harm 1", clock);
  }
  await expect(group(other, "clock")).toContainText("3/6");
  await playTurn(other, "harm 1", "4/6");
  await write(other, "Scenario", `${FRESH} # from the other tab`);
  await openMenu(other).selectOption("keepers.harm");

  await page.reload();
  await expect(openTitle(page)).toHaveText("Monday");
  await expect(log(page).locator(".steps")).toHaveCount(4);
  await expect(editor(page, "Scenario")).toContainText("from the other tab");
});

test("a game that is played from a link outlasts a reload", async ({
  page,
}) => {
  await page.goto(link(FRESH));
  await showView(page, "Play");
  await playTurn(page, "harm 3", "3/6");
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(group(page, "clock")).toContainText("3/6");

  await page.goBack();
  await press(page, "Open mine");
  await expect(group(page, "clock")).toContainText("3/6");
});

test("Ctrl+Z takes back one's own typing, and not what the page or another tab wrote", async ({
  page,
  context,
}) => {
  await startWith(page, MIDNIGHT);
  await page.keyboard.insertText(" # mine");
  const other = await context.newPage();
  await other.goto("./");
  await write(
    other,
    "Ruleset",
    'Ruleset(format: 1, name: "Kind", extends: "fortuna", settings: { "miracle_on": Change(7) })',
  );
  await expect(figure(page, "dead")).toHaveText("41.67%");
  await other.close();

  await editor(page, "Scenario").press("End");
  await page.keyboard.insertText(" too");
  await editor(page, "Scenario").press("ControlOrMeta+z");
  await editor(page, "Scenario").press("ControlOrMeta+z");
  await expect(editor(page, "Scenario")).not.toContainText("# mine");
  await expect(editor(page, "Scenario")).toContainText('"fortuna.ron"');
});

test("an arrow on Open leaves a link in the menu", async ({ page }) => {
  await page.goto(link(`${MIDNIGHT} # theirs`));
  await expect(figure(page, "dead")).toHaveText("91.67%");
  await openMenu(page).press("ArrowDown");
  await expect(editor(page, "Scenario")).not.toContainText("# theirs");
  await openMenu(page).press("ArrowUp");
  await expect(page).toHaveURL(/#v1/);
  await page.reload();
  await expect(editor(page, "Scenario")).toContainText("# theirs");
});

test("a double-click deletes one work, and any comes back whole from the bin", async ({
  page,
}) => {
  await startWith(page, FRESH);
  await renameWork(page, "First");
  await openMenu(page).selectOption("keepers.harm");
  await write(page, "Scenario", MIDNIGHT);
  await renameWork(page, "Second");
  await expect(figure(page, "dead")).toHaveText("91.67%");
  await press(page, "Pin as baseline");
  await showView(page, "Play");
  await playLine(page, "tire 2");
  await expect(group(page, "fatigue")).toContainText("2/6");

  await page.getByRole("button", { name: "Delete" }).dblclick();
  await expect(openTitle(page)).toHaveText("First");
  await press(page, "Delete");
  await page.reload();
  await press(page, "Bin");
  await group(page, "Second")
    .getByRole("button", { name: "Bring it back" })
    .click();
  await expect(group(page, "fatigue")).toContainText("2/6");

  page.once("dialog", (dialog) => void dialog.accept());
  await press(page, "Delete for good");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.locator(".masthead :focus")).toHaveCount(1);
  await showView(page, "Odds");
  await expect(group(page, "dead")).toContainText("was 91.67%");
});

test("Undo takes back New game", async ({ page }) => {
  await startWith(page, FRESH);
  await showView(page, "Play");
  await playTurn(page, "harm 3", "3/6");
  await press(page, "New game");
  await expect(group(page, "clock")).toContainText("0/6");
  await page.reload();
  await press(page, "Undo");
  await expect(group(page, "clock")).toContainText("3/6");
});

test("a full storage is told of until there is room, and then nothing is lost", async ({
  page,
}) => {
  await startWith(page, FRESH);
  await showView(page, "Play");
  await expect(group(page, "clock")).toBeVisible();
  await page.evaluate(() => {
    for (let size = 2 ** 22, count = 0; size >= 1; count++) {
      try {
        localStorage.setItem(`filler ${count}`, "x".repeat(size));
      } catch {
        size /= 2;
      }
    }
  });
  const warning = page.getByText("storage is full");
  await playTurn(page, "harm 1", "1/6");
  await press(page, "Share a link");
  await expect(warning).toBeVisible();

  await page.evaluate(() => localStorage.removeItem("filler 0"));
  await playTurn(page, "harm 1", "2/6");
  await expect(warning).toHaveCount(0);
  await page.reload();
  await expect(log(page).locator(".steps")).toHaveCount(2);
});

test("with storage switched off, the page works and says what it cannot keep", async ({
  page,
}) => {
  await page.addInitScript(() => {
    for (const shelf of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, shelf, {
        get() {
          throw new Error("switched off");
        },
      });
    }
  });
  await visit(page);
  await expect(page.getByText("switched off")).toHaveCount(0);
  await write(page, "Scenario", MIDNIGHT);
  await expect(figure(page, "dead")).toHaveText("91.67%");
  await expect(page.getByText("switched off")).toBeVisible();
});

const FILES = { "base.ron": BASE, "house.ron": HOUSE, "fight.harm": FIGHT };
const ORDERS = [
  ["base.ron", "fight.harm", "house.ron"],
  ["base.ron", "house.ron", "fight.harm"],
  ["fight.harm", "base.ron", "house.ron"],
  ["fight.harm", "house.ron", "base.ron"],
  ["house.ron", "base.ron", "fight.harm"],
  ["house.ron", "fight.harm", "base.ron"],
] as const;

test("a base, a house rule and a scenario can come in any order", async ({
  page,
}) => {
  await visit(page);
  for (const order of ORDERS) {
    await openMenu(page).selectOption("fortuna.harm");
    for (const name of order) await openFiles(page, { [name]: FILES[name] });
    await expect(figure(page, "hurt"), order.join()).toHaveText("3.00");
  }
});

test("two rulesets that come together play the house rule", async ({
  page,
}) => {
  await startWith(page, "use fortuna\nhit\nmeasure hurt");
  await openFiles(page, { "base.ron": BASE, "house.ron": HOUSE });
  await expect(figure(page, "hurt")).toHaveText("3.00");
  await expect(page.getByLabel("Ruleset file").locator("option")).toHaveText([
    "house.ron",
    "base.ron",
  ]);
});

test("an edit can be undone after a look at another file, or other work", async ({
  page,
}) => {
  await visit(page);
  await openFiles(page, FILES);
  const mine = await openMenu(page).inputValue();
  await write(page, "Ruleset", HOUSE.replace("Change(3)", "Change(4)"));
  await expect(figure(page, "hurt")).toHaveText("4.00");

  await page.getByLabel("Ruleset file").selectOption("base.ron");
  await page.getByLabel("Ruleset file").selectOption("house.ron");
  await openMenu(page).selectOption("keepers.harm");
  await openMenu(page).selectOption(mine);
  await expect(editor(page, "Ruleset")).toContainText("Change(4)");
  await editor(page, "Ruleset").press("ControlOrMeta+z");
  await expect(figure(page, "hurt")).toHaveText("3.00");
});

test("a renamed file is still reached, and the keyboard comes back", async ({
  page,
}) => {
  await visit(page);
  await openFiles(page, FILES);
  await page.getByLabel("Ruleset file").selectOption("base.ron");
  await press(page, "Rename base.ron");
  await page.getByLabel("File name").fill("house");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("already has");
  await page.getByLabel("File name").fill("core rules");
  await page.keyboard.press("Enter");
  await expect(
    page.getByRole("button", { name: "Rename core rules.ron" }),
  ).toBeFocused();

  await page.getByLabel("Ruleset file").selectOption("house.ron");
  await expect(editor(page, "Ruleset")).toContainText(
    'extends: "core rules.ron"',
  );
  await expect(problems(page)).toContainText("No problems");
});

test("a path with folders is warned of, since the command would not follow it", async ({
  page,
}) => {
  await page.goto(link('use "rules/own.ron"\nhit\nmeasure hurt', BASE));
  await expect(figure(page, "hurt")).toHaveText("1.00");
  await expect(problems(page)).toContainText("has no folders");
  await page.locator(".cm-lintRange-warning").hover();
  await page.getByRole("button", { name: 'Write "own.ron"' }).click();
  await expect(problems(page)).toContainText("No problems");
});
