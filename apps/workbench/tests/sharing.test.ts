// How work comes in and goes out: links, storage, files and printing.

import { type Page, expect } from "@playwright/test";

import {
  editor,
  figure,
  link,
  openMenu,
  press,
  shareLink,
  showView,
  test,
  visit,
  write,
} from "./page.ts";
import { ROOT } from "./repository.ts";

const MINE =
  "use fortuna miracle_on=7\ncharacter clock=5\nharm 1\nmeasure dead # mine";
const THEIRS = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead # theirs";

test("a link opens the same work in a fresh browser @firefox", async ({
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
  const address = await shareLink(page);

  const fresh = await browser.newPage();
  await fresh.goto(address);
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
  const mine = await openMenu(page).inputValue();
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
  await openMenu(page).selectOption("blades.harm");
  await openMenu(page).selectOption(mine);
  await expect(editor(page, "Scenario")).toContainText("# mine");
});

test("a bad link gets a message, and the page still works", async ({
  page,
}) => {
  const badLinks = [
    { address: link(THEIRS).slice(0, -9), message: "damaged" },
    { address: "./#v1.%%%", message: "damaged" },
    { address: "./#v2.AAAA", message: "newer workbench" },
    { address: link("#".repeat(20_000_000)), message: "too large" },
    { address: `./#v1.${"A".repeat(300_000)}`, message: "too large" },
  ];
  for (const { address, message } of badLinks) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(figure(page, "dying")).toContainText("%");
  }
});

const MARKUP =
  "<img id=x src=x onerror=alert(1)> ![a](x) [b](javascript:alert(1))";

/** Each of these shows the markup as it was written, and nothing on the page was made from it. */
async function expectMarkupAsText(
  page: Page,
  selectors: string[],
): Promise<void> {
  for (const selector of selectors) {
    await expect(page.locator(selector).first()).toContainText(MARKUP);
  }
  const madeFromMarkup = page.locator(
    "#x, main img:not(.cm-widgetBuffer), a:not([href^='#'])",
  );
  await expect(madeFromMarkup).toHaveCount(0);
}

test("markup in a name stays text, in every view", async ({ page }) => {
  const ruleset = `Ruleset(
    format: 1,
    name: "${MARKUP}",
    settings: { "size": Setting(default: 1, about: "${MARKUP}") },
    tracks: { "cuts": List() },
    events: { "cut": Event(about: "${MARKUP}", then: "repeat size { add cuts '${MARKUP}' }") },
  )`;
  const scenario = `use "own.ron"\ncharacter "${MARKUP}"\ncut\nmeasure "${MARKUP}" = count(cuts)`;
  await page.goto(link(scenario, ruleset));
  await expectMarkupAsText(page, [".figure", ".setting"]);

  await showView(page, "Play");
  await press(page, "Apply cut");
  await expectMarkupAsText(page, [".sheet h3", ".entry", "[role=log]"]);

  await showView(page, "Rulebook");
  await expectMarkupAsText(page, [".rulebook h1"]);
});

test("files open, together or one at a time", async ({ page }) => {
  await visit(page);
  const picker = page.getByLabel("Files to open");
  const folder = `${ROOT}/examples/homebrew`;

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
    buffer: Buffer.from("AéA", "latin1"),
  });
  await expect(page.getByRole("alert")).toContainText("not UTF-8");
});

test("printing gives the rulebook alone", async ({ page }) => {
  await visit(page, "fortuna.harm");
  await showView(page, "Rulebook");
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("heading", { name: "Fortuna" })).toBeVisible();
  await expect(page.locator("button:visible, .cm-editor:visible")).toHaveCount(
    0,
  );
});
