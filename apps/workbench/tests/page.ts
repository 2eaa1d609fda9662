// The workbench as a visitor meets it: how the tests find its parts, and act on them.

import { deflateSync } from "node:zlib";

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
  await expect(page.locator(".ruleset")).not.toHaveAttribute("inert");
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
  await page.getByLabel("Faces that the dice show").fill(dice);
  await press(page, "Answer");
}

export async function renameWork(page: Page, title: string): Promise<void> {
  await press(page, "Rename");
  await page.getByRole("dialog").getByLabel("Name").fill(title);
  await page.keyboard.press("Enter");
}

export function problems(page: Page): Locator {
  return page.getByRole("region", { name: "Problems" });
}

export function log(page: Page): Locator {
  return page.getByRole("log");
}

/** Gives the page these files, by name, as its Open files button does. */
export async function openFiles(
  page: Page,
  files: Record<string, string>,
): Promise<void> {
  const before = await openMenu(page).inputValue();
  await page.getByLabel("Files to open").setInputFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );
  await expect(openMenu(page)).not.toHaveValue(before);
}

/** A first visit, on which the scenario is then replaced. */
export async function startWith(page: Page, scenario: string): Promise<void> {
  await visit(page);
  await write(page, "Scenario", scenario);
}

export async function unfold(page: Page, title: string): Promise<Locator> {
  await page.getByText(title, { exact: true }).click();
  return group(page, title);
}

/** A link of format 1, made without the workbench's own code, so that old links stay readable. */
export function link(scenario: string, ruleset?: string): string {
  const work = {
    scenario: { name: "own.harm", text: scenario },
    rulesets: ruleset === undefined ? [] : [{ name: "own.ron", text: ruleset }],
  };
  return `./#v1.${deflateSync(JSON.stringify(work)).toString("base64url")}`;
}
