// The rest of the repository, as the tests reach it: its files, and its command line.

import { execFileSync } from "node:child_process";

import type { Report } from "harm-wasm";

/** npm runs the tests in the workbench's folder. */
export const ROOT = "../..";

/** What `harm odds` says. `HARM` may name a binary, to save building one. */
export function commandLineOdds(scenario: string, ...flags: string[]): Report {
  const args = ["odds", "--json", scenario, ...flags];
  const options = { encoding: "utf8" } as const;
  const json = process.env.HARM
    ? execFileSync(process.env.HARM, args, options)
    : execFileSync(
        "cargo",
        ["run", "-q", "-p", "harm-cli", "--", ...args],
        options,
      );
  return JSON.parse(json) as Report;
}

/** A measure's chance, as the page writes it. */
export function percentOf(report: Report, measure: string): string {
  const chance = report.measures[measure]?.mean ?? NaN;
  return `${(chance * 100).toFixed(2)}%`;
}
