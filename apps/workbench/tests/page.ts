// The workbench as a visitor meets it.

import { execFileSync } from "node:child_process";
import { deflateSync } from "node:zlib";

import { type Page, test as base, expect } from "@playwright/test";
import type { Report } from "harm-wasm";

/** Any test fails if the page throws, or asks another origin for anything. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => message.type() === "error" && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        request
          .url()
          .replace(/^blob:/, "")
          .startsWith(new URL(baseURL ?? "").origin) ||
        faults.push(request.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const named = (page: Page, name: string) =>
  page.getByRole("group", { name, exact: true });
export const figure = (page: Page, name: string) =>
  named(page, name).locator("strong");
export const editor = (page: Page, which: "Scenario" | "Ruleset") =>
  page.getByRole("textbox", { name: `${which} text` });
export const menu = (page: Page) =>
  page.getByRole("combobox", { name: "Open" });
export const press = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).click();
export const view = (page: Page, name: string) =>
  page.getByRole("tab", { name }).click();

export async function visit(page: Page, example?: string): Promise<void> {
  await page.goto("./");
  if (example) await menu(page).selectOption(example);
  await expect(page.getByText("No problems")).toBeVisible();
}

export async function write(
  page: Page,
  which: "Scenario" | "Ruleset",
  text: string,
): Promise<void> {
  await editor(page, which).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** A link of format 1, made without the workbench's own code, so that old links stay readable. */
export function link(scenario: string, ruleset?: string): string {
  const rulesets =
    ruleset === undefined ? [] : [{ name: "own.ron", text: ruleset }];
  const json = JSON.stringify({
    scenario: { name: "own.harm", text: scenario },
    rulesets,
  });
  return `./#v1.${deflateSync(json).toString("base64url")}`;
}

/** What `harm odds` says. `HARM` may name a binary, to save building one. */
export function commandLine(scenario: string, ...flags: string[]): Report {
  const [program, ...start] = process.env.HARM
    ? [process.env.HARM]
    : ["cargo", "run", "-q", "-p", "harm-cli", "--"];
  return JSON.parse(
    execFileSync(program, [...start, "odds", "--json", scenario, ...flags], {
      encoding: "utf8",
    }),
  ) as Report;
}

export function percentOf(report: Report, name: string): string {
  return `${((report.measures[name]?.mean ?? NaN) * 100).toFixed(2)}%`;
}

/** The values in the Open menu. */
export function everyExample(
  page: Page,
  group = "optgroup",
): Promise<string[]> {
  return page
    .locator(`${group} option`)
    .evaluateAll((options) =>
      options.map((option) => option.getAttribute("value") ?? ""),
    );
}
