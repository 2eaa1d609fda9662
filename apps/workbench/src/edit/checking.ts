// Which ruleset is on show, what is wrong with the texts, and what the rules declare.

import { computed, effect, signal } from "@preact/signals";
import type { Location, Outline, Problem } from "harm-wasm";

import type { Lane } from "../engine/lane.ts";
import { openings, rulesetsInUse, work } from "../work/desk.ts";
import { type Text, type Work, baseName, fileAt } from "../work/work.ts";

export const rulesetsOnHand = computed(() => [
  ...new Set([...rulesetsInUse.value, ...work.value.rulesets]),
]);
export const wantedRuleset = signal<string | undefined>(undefined);
export const shownRuleset = computed<Text | undefined>(
  () =>
    rulesetsOnHand.value.find(({ name }) => name === wantedRuleset.value) ??
    rulesetsOnHand.value[0],
);

/** The latest that loaded, without the scenario's settings. It stays while the ruleset is broken. */
export const outline = signal<Outline | undefined>(undefined);
export const checked = signal<{ work: Work; problems: Problem[] } | undefined>(
  undefined,
);

/** A place for an editor to select. Each request is a new object. */
export const revealed = signal<Location | undefined>(undefined);

export function canReveal(at: Location): boolean {
  return [work.value.scenario, ...rulesetsOnHand.value].some(
    ({ name }) => name === baseName(at.file),
  );
}

export function reveal(at: Location): void {
  if (baseName(at.file) !== work.value.scenario.name)
    wantedRuleset.value = baseName(at.file);
  revealed.value = { ...at };
}

export function startChecking(lane: Lane): void {
  const used = computed(
    () => `${openings.value} ${rulesetsInUse.value[0]?.name ?? ""}`,
  );
  const spare = computed(() => {
    const file = fileAt(work.value, shownRuleset.value?.name ?? "");
    return file && !rulesetsInUse.value.includes(file) ? file.name : undefined;
  });
  used.subscribe(
    () =>
      (wantedRuleset.value =
        rulesetsInUse.peek()[0]?.name ?? wantedRuleset.peek()),
  );
  openings.subscribe(() => (outline.value = undefined));
  effect(() => {
    const now = work.value;
    void lane.run("check", now, spare.value).then((result) => {
      if (!result) return;
      checked.value = {
        work: now,
        problems: (result.value ?? result.trouble).problems,
      };
      outline.value = result.value?.outline ?? outline.value;
    });
  });
}
