// The workbench as a visitor meets it: how the tests find its parts, and act on them.

import {
  type Download,
  type Locator,
  type Page,
  test as base,
  expect,
} from "@playwright/test";

type EditorName = "Scenario" | "Ruleset";

/** Any test fails if the page throws, logs an error, or asks another origin for anything. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const { origin } = new URL(baseURL ?? "");
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") faults.push(message.text());
    });
    page.on("request", (request) => {
      const url = request.url().replace(/^blob:/, "");
      if (!url.startsWith(origin)) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** A measure's card, or a track or a list on the sheet. */
export function group(page: Page, name: string): Locator {
  return page.getByRole("group", { name, exact: true });
}

export function figure(page: Page, measure: string): Locator {
  return group(page, measure).locator("strong");
}

export function editor(page: Page, name: EditorName): Locator {
  return page.getByRole("textbox", { name: `${name} text` });
}

export function openMenu(page: Page): Locator {
  return page.getByRole("combobox", { name: "Open" });
}

/** The ids in the Open menu, or under one of its headings. */
export function exampleIds(page: Page, heading?: string): Promise<string[]> {
  const groups = heading ? `optgroup[label='${heading}']` : "optgroup";
  return page
    .locator(`${groups} option`)
    .evaluateAll((options) =>
      options.map((option) => option.getAttribute("value") ?? ""),
    );
}

export async function visit(page: Page, example?: string): Promise<void> {
  await page.goto("./");
  if (example) await openMenu(page).selectOption(example);
  await expect(page.getByText("No problems")).toBeVisible();
}

export async function press(
  page: Page,
  button: string | RegExp,
): Promise<void> {
  await page.getByRole("button", { name: button, exact: true }).click();
}

export async function showView(page: Page, name: string): Promise<void> {
  await page.getByRole("tab", { name }).click();
}

/** Replaces the whole of an editor's text. */
export async function write(
  page: Page,
  name: EditorName,
  text: string,
): Promise<void> {
  await editor(page, name).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function download(
  page: Page,
  button: string | RegExp,
): Promise<Download> {
  const started = page.waitForEvent("download");
  await press(page, button);
  return started;
}

export async function shareLink(page: Page): Promise<string> {
  await press(page, "Share a link");
  return page.getByLabel("Link", { exact: true }).inputValue();
}

/** Plays a line of a scenario in the Play view. */
export async function playLine(page: Page, line: string): Promise<void> {
  const input = page.getByLabel("Line", { exact: true });
  await input.waitFor({ state: "attached" });
  if (await input.isHidden()) await page.getByText("Type a line").click();
  await input.fill(line);
  await press(page, "Play it");
}

/** Answers the roll that play is waiting on. */
export async function answerRoll(page: Page, dice: string): Promise<void> {
  await page.getByLabel("Faces or total").fill(dice);
  await press(page, "Answer");
}
