// Keeps the problems and the ruleset's outline in step with the texts.

import { effect, signal } from "@preact/signals";
import type { Outline, Problem } from "harm-wasm";

import type { JobRunner } from "../engine/runner.ts";
import { openCount, work } from "../work/open-work.ts";
import type { Work } from "../work/work.ts";
import { followUseLine, unusedShownRuleset } from "./showing.ts";

interface Checked {
  /** What was checked. The problems are out of date once this is no longer the open work. */
  work: Work;
  problems: Problem[];
}

export const checked = signal<Checked | undefined>(undefined);

/** The latest that loaded, without the scenario's settings. It stays while the ruleset is broken. */
export const outline = signal<Outline | undefined>(undefined);

export function startChecking(runner: JobRunner): void {
  followUseLine();
  openCount.subscribe(() => {
    outline.value = undefined;
  });
  effect(() => {
    void check(runner, work.value, unusedShownRuleset.value);
  });
}

async function check(
  runner: JobRunner,
  target: Work,
  unusedRuleset: string | undefined,
): Promise<void> {
  const result = await runner.run("check", target, unusedRuleset);
  if (!result) return;
  const { problems } = result.value ?? result.failure;
  checked.value = { work: target, problems };
  if (result.value?.outline) outline.value = result.value.outline;
}
