// What the editors show: which ruleset, and which place in it or in the scenario.

import { computed, signal } from "@preact/signals";
import type { Location } from "harm-wasm";

import { openCount, rulesetsInUse, work } from "../work/open-work.ts";
import { type TextFile, baseName, findRuleset } from "../work/work.ts";

/** Those that the scenario leads to, bundled ones included, and then the rest of the work's. */
export const availableRulesets = computed(() => [
  ...new Set([...rulesetsInUse.value, ...work.value.rulesets]),
]);

const pickedName = signal<string | undefined>(undefined);

export const shownRuleset = computed<TextFile | undefined>(() => {
  const available = availableRulesets.value;
  return (
    available.find(({ name }) => name === pickedName.value) ?? available[0]
  );
});

/** The shown ruleset's name, if the scenario does not lead to it. */
export const unusedShownRuleset = computed(() => {
  const file = findRuleset(work.value, shownRuleset.value?.name ?? "");
  return file && !rulesetsInUse.value.includes(file) ? file.name : undefined;
});

export function showRuleset(name: string): void {
  pickedName.value = name;
}

/** Shows the scenario's own ruleset whenever the `use` line names another, or work is opened. */
export function followUseLine(): void {
  // A string, so that an edit which changes neither of the two goes unnoticed.
  const trigger = computed(
    () => `${openCount.value} ${rulesetsInUse.value[0]?.name ?? ""}`,
  );
  trigger.subscribe(() => {
    const [used] = rulesetsInUse.peek();
    if (used) showRuleset(used.name);
  });
}

/** A place for an editor to select. */
export const revealedPlace = signal<Location | undefined>(undefined);

export function canReveal(place: Location): boolean {
  const files = [work.value.scenario, ...availableRulesets.value];
  return files.some(({ name }) => name === baseName(place.file));
}

export function reveal(place: Location): void {
  const name = baseName(place.file);
  if (name !== work.value.scenario.name) showRuleset(name);
  // A copy, so that asking for the same place again is still a change.
  revealedPlace.value = { ...place };
}
