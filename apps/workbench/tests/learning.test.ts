// A first visit: starting a system, the guide, the editor's help, and the pages that a ruleset gives.

import { expect } from "@playwright/test";

import {
  editor,
  figure,
  openMenu,
  press,
  problems,
  showView,
  startWith,
  test,
  visit,
  write,
} from "./page.ts";

test("New starts a blank system, or a house rule over any", async ({
  page,
}) => {
  await visit(page);
  await press(page, "New");
  await page.getByRole("dialog").getByLabel("Name").fill('Grim "Tales"');
  const systems = await page
    .getByLabel("Start from")
    .locator("optgroup option")
    .allTextContents();
  await press(page, "Start");
  // Three d4s come to 9 or more in 20 ways of 64.
  await expect(figure(page, "down")).toHaveText("31.25%");
  await expect(editor(page, "Scenario")).toContainText('use "grim-tales.ron"');
  await expect(
    page.getByRole("button", { name: "New", exact: true }),
  ).toBeFocused();

  expect(systems.length).toBeGreaterThan(8);
  for (const label of systems) {
    await press(page, "New");
    await page.getByLabel("Start from").selectOption({ label });
    await press(page, "Start");
    await expect(editor(page, "Ruleset")).toContainText(
      `differs from ${label}`,
    );
    await expect(problems(page), label).toContainText("No problems");
  }
});

test("the tutorial's examples open in the editors, and its links stay in the page", async ({
  page,
}) => {
  await visit(page);
  await showView(page, "Guide");
  await press(page, "Open this: deadly.harm");
  await expect(openMenu(page).locator("option:checked")).toHaveText(
    "Guide: scrap.ron",
  );
  await showView(page, "Odds");
  await expect(figure(page, "dead")).toHaveText("33.41%");

  await showView(page, "Guide");
  await expect(
    page.getByRole("heading", { name: "6. How deadly is it?" }),
  ).toBeInViewport();
  await page.getByRole("link", { name: "house rule" }).click();
  await expect(
    page.getByRole("heading", { name: "House rules" }),
  ).toBeInViewport();
});

test("a name has a hover, and leads to its definition @firefox", async ({
  page,
}) => {
  await startWith(page, "use fortuna\nmeasure unconscious");
  await expect(figure(page, "unconscious")).toHaveText("0.00%");
  const line = page.locator(".scenario .cm-line").last();
  await line.hover({ position: { x: 110, y: 8 } });
  await expect(page.locator(".hover code").first()).toHaveText("unconscious");

  await editor(page, "Scenario").press("F12");
  await expect(editor(page, "Ruleset")).toBeFocused();
  await expect(page.locator(".ruleset .cm-activeLine")).toContainText(
    '"unconscious":',
  );
});

test("a ruleset's fields are completed", async ({ page }) => {
  await visit(page);
  await write(
    page,
    "Ruleset",
    'Ruleset(format: 1, name: "x", tracks: { "hurt": Track(',
  );
  await page.keyboard.type("draw");
  await page.getByRole("option", { name: /^drawn_as/ }).click();
  await expect(editor(page, "Ruleset")).toContainText("Track(drawn_as:");
});

test("every link in a rulebook leads to its heading", async ({ page }) => {
  await visit(page, "fortuna.harm");
  await showView(page, "Rulebook");
  const links = page.locator(".rulebook a");
  await expect(links.first()).toBeVisible();
  for (const link of await links.all()) {
    await link.click();
    await expect(page.locator(".rulebook :is(h2, h3):focus")).toContainText(
      await link.innerText(),
      { ignoreCase: true },
    );
  }
});

test("the players' handout prints alone", async ({ page }) => {
  await visit(page, "keepers.harm");
  await showView(page, "Rulebook");
  await press(page, "Players’ handout");
  const handout = page.frameLocator(".handout");
  await expect(handout.getByRole("heading", { level: 1 })).toContainText(
    "Keepers in the Dark",
  );

  await page.locator(".handout").evaluate((frame: HTMLIFrameElement) => {
    frame.contentWindow?.addEventListener(
      "beforeprint",
      () => (frame.dataset.printed = "yes"),
    );
  });
  await press(page, "Print");
  await expect(page.locator(".handout")).toHaveAttribute("data-printed", "yes");
});
