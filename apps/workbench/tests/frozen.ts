// What a release's `workbench.json` holds, and how the same things are read off today's page.

import { readFile } from "node:fs/promises";

import type { Page } from "@playwright/test";

import { download } from "./page.ts";

/** A work as its owner would know it again. */
export interface Shown {
  /** Each text by its file's name, as downloaded. */
  files: Record<string, string>;
  measure: string;
  figure: string;
}

export interface Frozen {
  links: (Shown & { fragment: string })[];
  /** A visitor's own work, with a baseline, the dark theme, and a game that waits on their own dice. */
  stored: Shown & {
    items: Record<string, string>;
    title: string;
    baseline: string;
  };
}

/** The ruleset on show and the scenario, as their Download buttons give them. */
export async function downloadTexts(page: Page): Promise<Shown["files"]> {
  const files: Shown["files"] = {};
  for (const kind of ["ron", "harm"]) {
    const file = await download(page, `Download .${kind}`);
    files[file.suggestedFilename()] = await readFile(await file.path(), "utf8");
  }
  return files;
}
