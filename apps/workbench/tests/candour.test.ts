// The Odds view never misleads: each figure says what it is, and each problem is shown wherever it bears.

import { expect } from "@playwright/test";

import {
  figure,
  group,
  press,
  problems,
  shareLink,
  startWith,
  test,
  unfold,
  visit,
  write,
} from "./page.ts";

const MIDNIGHT = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead";
const TOO_LARGE =
  "use fortuna\nlet a = 1d100000\nlet b = 1d100000\nmeasure big = a * b > 0";

/** Dying is a choice, and the first option is to resist. */
const IMPALED = "use keepers\nharm extreme 'Impaled' body\nmeasure fate = dead";

test("whatever only playing finds is listed with the other problems", async ({
  page,
}) => {
  await visit(page);
  for (const [scenario, words] of [
    [`${MIDNIGHT}\ntarget dead 1% to 2%`, "91.6"],
    ["use fortuna\nexpect dead", "does not hold"],
    ["use fortuna\nremove_scar\nmeasure dead", "no scar"],
    [`${TOO_LARGE}\ntarget big 1% to 2%`, "big"],
  ] as const) {
    await write(page, "Scenario", scenario);
    await expect(problems(page), scenario).toContainText(words);
    await expect(problems(page)).not.toContainText("No problems");
    await expect(page.locator(".cm-lintRange-error")).not.toHaveCount(0);
  }
  await expect(page.getByRole("status")).toContainText("sampled");
});

test("a baseline is read for the same option, and invents nothing for a new measure", async ({
  page,
}) => {
  const weather = (options: string) =>
    `use fortuna\nmeasure sky = pick(${options})`;
  await startWith(page, weather("'rain', 'rain', 'rain', 'sun'"));
  await expect(group(page, "sky")).toContainText("75.00% rain");
  await press(page, "Pin as baseline");

  await write(
    page,
    "Scenario",
    `${weather("'rain', 'sun', 'sun'")}\nmeasure dead`,
  );
  await expect(group(page, "sky")).toContainText(
    /66.67% sun.*was 25.00% ▲ up 41.67 points/,
  );
  await expect(group(page, "dead")).toContainText("not in the baseline");

  await write(page, "Scenario", "use fortuna\nmeasure sky = 1d2 == 1");
  await page.getByText("Figures").click();
  await expect(page.getByRole("row", { name: /Sky/ })).toContainText(
    "none50.00%",
  );
});

test("best play is kept, shared, followed, and set aside in words @firefox", async ({
  page,
  browser,
}) => {
  await startWith(page, IMPALED);
  await expect(figure(page, "fate")).toHaveText("0.00%");
  await page
    .getByLabel("The player chooses")
    .selectOption({ label: "Best to bring about fate" });
  await expect(figure(page, "fate")).toHaveText("100.00%");
  await press(page, "Pin as baseline");
  await page.reload();
  await expect(figure(page, "fate")).toHaveText("100.00%");
  await expect(await unfold(page, "One way that it can go")).toContainText(
    "chooses die",
  );

  const visitor = await browser.newPage();
  await visitor.goto(await shareLink(page));
  await expect(figure(visitor, "fate")).toHaveText("100.00%");
  await visitor.close();

  await write(page, "Scenario", IMPALED.replace("fate", "doom"));
  await expect(figure(page, "doom")).toHaveText("0.00%");
  await expect(page.getByRole("note")).toContainText(
    /set aside.*fate.*The baseline is under best play/,
  );
  await expect(group(page, "One way that it can go")).toContainText(
    "chooses resist",
  );

  await write(page, "Scenario", "use keepers\nmeasure fate = dead");
  await expect(page.getByRole("note")).toContainText("No choice is left open");
});

test("a loop that cannot end gives no figure", async ({ page }) => {
  await startWith(
    page,
    "use fortuna\nrepeat until dead { harm 0 }\nmeasure alive = not dead",
  );
  await expect(figure(page, "alive")).toHaveText("No end");
  await expect(page.locator(".ticker")).not.toContainText(/Alive 0/);

  await write(
    page,
    "Scenario",
    "use fortuna\nif 1d4 == 1 { repeat until dead { harm 0 } }\nmeasure alive = not dead",
  );
  await expect(group(page, "alive")).toContainText(
    /75.00% chance that play ends so.*No end: 25.00%/,
  );
});

test("a setting's box says when the odds are for another value, and goes back to that", async ({
  page,
}) => {
  await visit(page);
  const box = page.getByLabel("Light divisor, typed");
  for (const refused of ["0", "2.5"]) {
    await box.fill(refused);
    await expect(page.getByRole("alert")).toContainText(
      "The odds are still for 2.",
    );
    await box.blur();
    await expect(box).toHaveValue("2");
  }
});

test("a link is no longer offered once the work has moved on", async ({
  page,
}) => {
  await visit(page);
  await shareLink(page);
  await write(page, "Scenario", MIDNIGHT);
  await expect(page.getByLabel("Link", { exact: true })).toHaveCount(0);
});

test("a suggested measure is a sound line, among several characters too", async ({
  page,
}) => {
  await startWith(
    page,
    'use fortuna\ncharacter "Big Al" clock=2\ncharacter bo',
  );
  await page.getByRole("button", { name: /Big Al.*clock/i }).click();
  await expect(page.locator(".figure strong")).toHaveText("2.00");
  await expect(problems(page)).toContainText("No problems");
});

test("no message shows its backticks", async ({ page }) => {
  await startWith(page, "use fortuna\nmeasure clok");
  await page.locator(".cm-lintRange-error").hover();
  await expect(page.locator(".cm-diagnostic")).toContainText(
    "did you mean clock?",
  );
  await expect(page.locator("body")).not.toContainText("`");
});
