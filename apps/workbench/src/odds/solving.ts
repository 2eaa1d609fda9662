// Keeps the odds in step with the texts.

import { computed, effect, signal } from "@preact/signals";
import type { Report, Solving } from "harm-wasm";

import { Lane, type Trouble } from "../engine/lane.ts";
import { besideWork } from "../work/beside.ts";
import { openings, work } from "../work/desk.ts";
import type { Work } from "../work/work.ts";

const FIRST_TRIALS = 1_000;
const MOST_TRIALS = 100_000;
const SAMPLING_MS = 4_000;

/** How choices are made. With no goal, each takes its first option. */
export const choosing = signal<Solving>({});

export const solved = signal<
  | { work: Work; choosing: Solving; report?: Report; trouble?: Trouble }
  | undefined
>(undefined);

/** The latest odds that there were. They stay on show, marked, while the text is broken. */
export const report = signal<Report | undefined>(undefined);
export const baseline = besideWork<Report | undefined>("baseline", undefined);

export const isSolving = computed(
  () =>
    solved.value?.work !== work.value ||
    solved.value.choosing !== choosing.value,
);

async function solve(lane: Lane, now: Work, how: Solving) {
  const show = ({ value, trouble }: { value?: Report; trouble?: Trouble }) => {
    solved.value = { work: now, choosing: how, report: value, trouble };
    if (value) report.value = value;
  };
  const exact = await lane.run("odds", now, how);
  if (!exact) return;
  if (
    exact.trouble?.kind !== "too_large" &&
    exact.trouble?.kind !== "stopped"
  ) {
    show(exact);
    return;
  }
  // A few trials first: they give something to look at, and tell how many more there is time for.
  const began = performance.now();
  const rough = await lane.run("sim", now, FIRST_TRIALS);
  if (!rough) return;
  const trials = Math.min(
    MOST_TRIALS,
    FIRST_TRIALS * Math.floor(SAMPLING_MS / (performance.now() - began)),
  );
  show(rough);
  const fine =
    rough.value && trials > FIRST_TRIALS
      ? await lane.run("sim", now, trials)
      : undefined;
  if (fine && fine.trouble?.kind !== "stopped") show(fine);
}

export function startSolving(): void {
  const lane = new Lane(8);
  openings.subscribe(() => {
    choosing.value = {};
    report.value = solved.value = undefined;
  });
  effect(() => void solve(lane, work.value, choosing.value));
}
