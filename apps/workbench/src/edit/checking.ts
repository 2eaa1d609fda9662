// Keeps what harm reads in the texts in step with them.

import { computed, effect, signal } from "@preact/signals";
import type { Outline, Problem } from "harm-wasm";

import type { CheckResult } from "../engine/checking.ts";
import type { JobRunner } from "../engine/runner.ts";
import { openCount, systems, work } from "../work/open-work.ts";
import { type Reference, resolveTarget } from "../work/rulesets.ts";
import { type Work, baseName, findRuleset } from "../work/work.ts";

interface Checked extends Omit<CheckResult, "outline"> {
  /** What was checked. The rest may be out of date once this is no longer the open work. */
  work: Work;
}

const NOTHING_FOUND = {
  references: [],
  chain: [],
  isCutShort: false,
  cases: [],
};

/** There is none just after other work is opened. */
export const checked = signal<Checked | undefined>(undefined);

/** The latest that loaded, without the scenario's settings. It stays while the ruleset is broken. */
export const outline = signal<Outline | undefined>(undefined);

/** The name of the ruleset that the visitor, or the page for them, last chose to look at. */
export const pickedRuleset = signal<string | undefined>(undefined);

/** The ruleset that the scenario uses, then the one that it extends, and so on. */
export const rulesetsInUse = computed(() =>
  (checked.value?.chain ?? []).flatMap(
    (name) => resolveTarget(name, work.value, systems.value) ?? [],
  ),
);

export function startChecking(runner: JobRunner): void {
  openCount.subscribe(() => {
    checked.value = undefined;
    outline.value = undefined;
    pickedRuleset.value = undefined;
  });
  effect(() => {
    void check(runner, openCount.value, work.value, pickedRuleset.value);
  });
}

async function check(
  runner: JobRunner,
  opening: number,
  target: Work,
  shownName: string | undefined,
): Promise<void> {
  const result = await runner.run("check", target, shownName);
  if (!result || opening !== openCount.peek()) return;

  const found = result.value ?? { ...NOTHING_FOUND, ...result.failure };
  const problems = [
    ...found.problems,
    ...folderWarnings(target, found.references),
  ];
  const usedBefore = checked.peek()?.chain[0];
  checked.value = { ...found, problems, work: target };
  if (result.value?.outline) outline.value = result.value.outline;

  const [used] = found.chain;
  if (used !== undefined && usedBefore !== undefined && used !== usedBefore) {
    pickedRuleset.value = used;
  }
}

/** Here a path means the file of its last part, which is not so once the files are downloaded. */
function folderWarnings(target: Work, references: Reference[]): Problem[] {
  const hasFolders = (path: string) =>
    baseName(path) !== path.replace(/^\.[/\\]/, "");
  return references
    .filter((own) => hasFolders(own.target) && findRuleset(target, own.target))
    .map(({ at, target: path }) => ({
      severity: "warning",
      message: `the workbench has no folders, so it takes this for \`${baseName(path)}\``,
      help: "the `harm` command follows the whole path, so it will not find a file that is downloaded beside this one",
      label: null,
      at,
      related: [],
      fix: { at, text: `"${baseName(path)}"` },
    }));
}
