// What the editors show: which ruleset, and which place in it or in the scenario.

import { computed, signal } from "@preact/signals";
import type { Location } from "harm-wasm";

import { work } from "../work/open-work.ts";
import { type TextFile, baseName } from "../work/work.ts";
import { pickedRuleset, rulesetsInUse } from "./checking.ts";

/** Those that the scenario leads to, bundled ones included, and then the rest of the work's. */
export const availableRulesets = computed(() => [
  ...new Set([...rulesetsInUse.value, ...work.value.rulesets]),
]);

export const shownRuleset = computed<TextFile | undefined>(() => {
  const available = availableRulesets.value;
  return (
    available.find(({ name }) => name === pickedRuleset.value) ?? available[0]
  );
});

export function showRuleset(name: string): void {
  pickedRuleset.value = name;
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
