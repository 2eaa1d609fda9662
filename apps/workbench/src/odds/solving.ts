// Keeps the odds in step with the texts. They are exact where they can be, and otherwise sampled.

import { computed, effect, signal } from "@preact/signals";
import type { Report, Solving } from "harm-wasm";

import {
  type JobFailure,
  type JobResult,
  JobRunner,
} from "../engine/runner.ts";
import { openCount, work } from "../work/open-work.ts";
import { perWorkSignal } from "../work/per-work.ts";
import type { Work } from "../work/work.ts";

const FIRST_TRIALS = 1_000;
const MAX_TRIALS = 100_000;
const SAMPLING_BUDGET_MS = 4_000;

interface Task {
  work: Work;
  strategy: Solving;
}

interface Solved extends Task {
  report: Report | undefined;
  failure: JobFailure | undefined;
}

/** How choices are made. With no goal, each takes its first option. */
export const strategy = signal<Solving>({});

/** The latest answer, with the task that it answers. */
export const solved = signal<Solved | undefined>(undefined);

/** The latest odds that there were. They stay on show, marked, while the text is broken. */
export const latestReport = signal<Report | undefined>(undefined);

export const baseline = perWorkSignal<Report | undefined>(
  "baseline",
  undefined,
);

export const isSolving = computed(
  () =>
    solved.value?.work !== work.value ||
    solved.value.strategy !== strategy.value,
);

const runner = new JobRunner();

export function startSolving(): void {
  openCount.subscribe(() => {
    strategy.value = {};
    solved.value = undefined;
    latestReport.value = undefined;
  });
  effect(() => {
    void solve({ work: work.value, strategy: strategy.value });
  });
}

async function solve(task: Task): Promise<void> {
  const exact = await runner.run("odds", task.work, task.strategy);
  if (!exact) return;
  const failureKind = exact.failure?.kind;
  if (failureKind === "too_large" || failureKind === "stopped") {
    await sample(task);
  } else {
    publish(task, exact);
  }
}

/** A few trials come first. They give something to look at, and tell how many there is time for. */
async function sample(task: Task): Promise<void> {
  const start = performance.now();
  const rough = await runner.run("sim", task.work, FIRST_TRIALS);
  if (!rough) return;
  const elapsed = performance.now() - start;
  publish(task, rough);

  const affordable = FIRST_TRIALS * Math.floor(SAMPLING_BUDGET_MS / elapsed);
  const trials = Math.min(MAX_TRIALS, affordable);
  if (rough.failure || trials <= FIRST_TRIALS) return;

  const fine = await runner.run("sim", task.work, trials);
  if (fine && fine.failure?.kind !== "stopped") publish(task, fine);
}

function publish(
  task: Task,
  { value: report, failure }: JobResult<Report>,
): void {
  solved.value = { ...task, report, failure };
  if (report) latestReport.value = report;
}
