import { expect } from "@playwright/test";

import {
  editor,
  figure,
  link,
  menu,
  press,
  test,
  view,
  visit,
  write,
} from "./page.ts";

const MINE =
  "use fortuna miracle_on=7\ncharacter clock=5\nharm 1\nmeasure dead # mine";
const THEIRS = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead # theirs";

test("a link opens the same work in a fresh browser", async ({
  page,
  browser,
}) => {
  await visit(page);
  await write(page, "Scenario", THEIRS);
  await write(
    page,
    "Ruleset",
    'Ruleset(format: 1, name: "Été 🎲", extends: "fortuna", settings: { "miracle_on": Change(7) })',
  );
  await press(page, "Share a link");
  const fresh = await browser.newPage();
  await fresh.goto(await page.getByLabel("Link", { exact: true }).inputValue());
  await expect(figure(fresh, "dead")).toHaveText("41.67%");
  await expect(editor(fresh, "Ruleset")).toContainText("Été 🎲");
  await fresh.close();
});

test("work survives a reload, a link, an edit to that link's work, and an example", async ({
  page,
}) => {
  await visit(page);
  await write(page, "Scenario", MINE);
  await expect(figure(page, "dead")).toHaveText("41.67%");
  const mine = await menu(page).inputValue();
  await page.reload();
  await expect(figure(page, "dead")).toHaveText("41.67%");

  await page.goto(link(THEIRS));
  await expect(figure(page, "dead")).toHaveText("91.67%");
  await page.goto("./");
  await expect(editor(page, "Scenario")).toContainText("# mine");

  await page.goto(link(THEIRS));
  await expect(editor(page, "Scenario")).toContainText("# theirs");
  await write(page, "Scenario", `${THEIRS}, edited`);
  // The browser hears of the new address a moment later, and until then would reload the link.
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(editor(page, "Scenario")).toContainText("# theirs, edited");
  await menu(page).selectOption("blades.harm");
  await menu(page).selectOption(mine);
  await expect(editor(page, "Scenario")).toContainText("# mine");
});

test("a bad link gets a message, and the page still works", async ({
  page,
}) => {
  for (const [address, message] of [
    [link(THEIRS).slice(0, -9), "damaged"],
    ["./#v1.%%%", "damaged"],
    ["./#v2.AAAA", "newer workbench"],
    [link("#".repeat(20_000_000)), "too large"],
    [`./#v1.${"A".repeat(300_000)}`, "too large"],
  ] as const) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(figure(page, "dying")).toContainText("%");
  }
});

test("markup in a name stays text, in every view", async ({ page }) => {
  const markup =
    "<img id=x src=x onerror=alert(1)> ![a](x) [b](javascript:alert(1))";
  const ruleset = `Ruleset(format: 1, name: "${markup}", settings: { "size": Setting(default: 1, about: "${markup}") },
    tracks: { "cuts": List() }, events: { "cut": Event(about: "${markup}", then: "repeat size { add cuts '${markup}' }") })`;
  await page.goto(
    link(
      `use "own.ron"\ncharacter "${markup}"\ncut\nmeasure "${markup}" = count(cuts)`,
      ruleset,
    ),
  );
  const staysText = async (...places: string[]) => {
    for (const place of places)
      await expect(page.locator(place).first()).toContainText(markup);
    await expect(
      page.locator("#x, main img:not(.cm-widgetBuffer), a:not([href^='#'])"),
    ).toHaveCount(0);
  };
  await staysText(".figure", ".setting");
  await view(page, "Play");
  await press(page, "Apply cut");
  await staysText(".sheet h3", ".entry", "[role=log]");
  await view(page, "Rulebook");
  await staysText(".rulebook h1");
});

test("files open, together or one at a time", async ({ page }) => {
  await visit(page);
  const [picker, folder] = [
    page.getByLabel("Files to open"),
    "../../examples/homebrew",
  ];
  await picker.setInputFiles(`${folder}/brink-odds.harm`);
  await expect(page.getByRole("region", { name: "Problems" })).toContainText(
    "cannot read brink.ron",
  );
  await picker.setInputFiles(`${folder}/brink.ron`);
  await expect(figure(page, "one.dead")).toHaveText("30.84%");
  await picker.setInputFiles([
    `${folder}/gunsmoke.ron`,
    `${folder}/gunsmoke-odds.harm`,
  ]);
  await expect(figure(page, "ten_or_more")).toHaveText("10.94%");
  await picker.setInputFiles({
    name: "old.ron",
    mimeType: "text/plain",
    buffer: Buffer.from([0x41, 0xe9, 0x41]),
  });
  await expect(page.getByRole("alert")).toContainText("not UTF-8");
});

test("printing gives the rulebook alone", async ({ page }) => {
  await visit(page, "fortuna.harm");
  await view(page, "Rulebook");
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("heading", { name: "Fortuna" })).toBeVisible();
  await expect(page.locator("button:visible, .cm-editor:visible")).toHaveCount(
    0,
  );
});
