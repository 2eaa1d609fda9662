// A designer's further questions, and the dice box. The figures are those of tests/cases/questions.

import { expect } from "@playwright/test";

import {
  download,
  editor,
  figure,
  group,
  press,
  showView,
  startWith,
  test,
  unfold,
  visit,
} from "./page.ts";

const BRAWL = `use dnd5e
character max_hp=10
repeat 4 until dead {
    if dying { death_save }
    if not dead { damage 1d12 }
}
measure dead
measure hp`;

test("over time, why and levers are charted", async ({ page }) => {
  await startWith(page, BRAWL);
  await expect(figure(page, "dead")).toHaveText("70.34%");

  const overTime = await unfold(page, "How does it go, round by round?");
  await overTime.getByLabel("Measure").selectOption("hp");
  await expect(overTime.locator("tbody td")).toHaveText([
    "10.00",
    "3.75",
    "0.83",
    "0.12",
    "0.01",
  ]);

  const why = await unfold(page, "What causes it?");
  await expect(why).toContainText(/massive_damage +37.16%/);
  await expect(why.getByRole("img")).toHaveJSProperty("complete", true);
  expect((await download(page, "↓ A page to share")).suggestedFilename()).toBe(
    "why.html",
  );

  const levers = await unfold(page, "Which number matters most?");
  await expect(levers).toContainText(/max_hp.*79.50%.*59.76%/);
});

test("a target is added, a setting that meets it is found, and it is used", async ({
  page,
}) => {
  await startWith(page, "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead");
  await expect(figure(page, "dead")).toHaveText("91.67%");
  const card = await unfold(page, "Find a setting that meets my targets");
  await card.getByLabel("From %").fill("40");
  await card.getByLabel("To %").fill("45");
  await press(page, "Add target");
  await group(page, "Vary").getByLabel("Over these values").fill("2..12");
  await press(page, "Search");

  // 2d6 is under 7 in 15 ways of 36.
  await expect(card).toContainText("1 of 11 combinations");
  await press(page, "Use miracle_on=7");
  await expect(figure(page, "dead")).toHaveText("41.67%");
  await expect(editor(page, "Scenario")).toContainText(
    "use fortuna miracle_on=7",
  );
});

test("the dice box charts, rolls, explains a slip, and makes a link @firefox", async ({
  page,
  browser,
}) => {
  await visit(page);
  await showView(page, "Dice");
  const box = page.getByLabel("Dice, one kind to a line");
  await box.fill("1d6-1d6\n2d6 +");
  await expect(group(page, "2d6 +").locator(".problems")).toBeVisible();
  await expect(figure(page, "1d6-1d6")).toHaveText("0.00");

  await box.fill("highest(2d20) + 5 >= 15\n2d6\n1d6!");
  // Both dice are under 10 in 81 ways of 400.
  await expect(figure(page, "highest(2d20) + 5 >= 15")).toHaveText("79.75%");
  await expect(
    page
      .locator(".chart", { hasText: "2d6, at least" })
      .locator("tbody tr")
      .nth(8),
  ).toHaveText("1016.67%");
  await press(page, "Roll them");
  await expect(page.getByRole("region", { name: "The roll" })).toContainText(
    /2d6 comes to \d/,
  );

  await press(page, "Share these dice");
  const visitor = await browser.newPage();
  await visitor.goto(
    await page.getByLabel("Link", { exact: true }).inputValue(),
  );
  await expect(figure(visitor, "1d6!")).toHaveText("4.20");
  await visitor.close();
});
