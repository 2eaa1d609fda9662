// Keeps the odds in step with the texts.
//
// Whatever a moment's work can solve is exact at once. Anything larger gets a few sampled playings to look at,
// then more of them, and then its exact odds if those can be had at all. That longer work has a worker of its
// own, so a keystroke ends it and still finds the quick one ready.

import { computed, effect, signal } from "@preact/signals";
import type { Problem } from "harm-wasm";

import {
  type JobFailure,
  type JobResult,
  JobRunner,
  delay,
} from "../engine/runner.ts";
import type { Answer, Odds } from "../engine/solving.ts";
import { openCount, task } from "../work/open-work.ts";
import { type Task, goalOf } from "../work/project.ts";

/** In the solver's billions of steps. */
const QUICK_WORK = 0.02;
const FIRST_TRIALS = 1_000;
const MAX_TRIALS = 100_000;
const SECOND_SAMPLE_MS = 1_000;
const LAST_SAMPLE_MS = 4_000;

/** Longer work waits for this much of a lull in the typing, since a worker that is stopped must be started anew. */
const QUIET_MS = 250;

interface Solved {
  task: Task;
  answer: Answer | undefined;
  failure: JobFailure | undefined;
  /** Whether a better answer to the same task is on its way. */
  isRefining: boolean;
}

export const solved = signal<Solved | undefined>(undefined);

/** The latest odds that there were. They stay on show, marked, while the text is broken. */
export const latestOdds = signal<Odds | undefined>(undefined);

export const isSolving = computed(() => solved.value?.task !== task.value);

/** What stopped the latest solving or playing, or else the targets that it missed. */
export const solvingProblems = computed<Problem[]>(() => {
  const { answer, failure } = solved.value ?? {};
  if (!answer) return failure?.problems ?? [];
  return "report" in answer
    ? (answer.report.missed_targets ?? [])
    : answer.problems;
});

const quick = new JobRunner();
const slow = new JobRunner();

/** Whether the last task was too large for a moment's work. The next is much like it, so its sample comes first. */
let wasLarge = false;

export function startSolving(): void {
  openCount.subscribe(() => {
    wasLarge = false;
    solved.value = undefined;
    latestOdds.value = undefined;
  });
  effect(() => {
    void solve(task.value, openCount.value);
  });
}

async function solve(asked: Task, opening: number): Promise<void> {
  const isWanted = () => asked === task.peek() && opening === openCount.peek();
  slow.cancel();
  const stages = stagesOf(asked);
  for (const stage of stages) {
    const result = await stage.run();
    if (!result || !isWanted()) return;
    if (stage.isExact && isTooLarge(result)) continue;

    const { value: answer, failure } = result;
    const isRefining = !stage.isExact && !failure && stage !== stages.at(-1);
    solved.value = { task: asked, answer, failure, isRefining };
    if (answer) latestOdds.value = "report" in answer ? answer : undefined;
    if (!isRefining) return;
    await delay(QUIET_MS);
    if (!isWanted()) return;
  }
}

interface Stage {
  isExact: boolean;
  run: () => Promise<JobResult<Answer> | undefined>;
}

function stagesOf(asked: Task): Stage[] {
  const sampler = new Sampler(asked);
  const firstLook = { isExact: false, run: () => sampler.first() };
  const sample = (milliseconds: number) => ({
    isExact: false,
    run: () => sampler.lasting(milliseconds),
  });
  const fullTry = {
    isExact: true,
    run: () => slow.run("odds", asked, undefined),
  };
  const briefTry = (runner: JobRunner) => ({
    isExact: true,
    async run() {
      const result = await runner.run("odds", asked, QUICK_WORK);
      if (result) wasLarge = isTooLarge(result);
      return result;
    },
  });

  // A sample takes first options, so under best play it is only a last resort.
  if (goalOf(asked.strategy) !== undefined) {
    return [briefTry(quick), fullTry, firstLook, sample(LAST_SAMPLE_MS)];
  }
  const start = wasLarge
    ? [firstLook, briefTry(slow)]
    : [briefTry(quick), firstLook];
  return [...start, sample(SECOND_SAMPLE_MS), fullTry, sample(LAST_SAMPLE_MS)];
}

function isTooLarge({ failure }: JobResult<unknown>): boolean {
  const kind = failure?.kind;
  return kind === "too_large" || kind === "stopped";
}

/** Each sample tells how many trials the next has time for. */
class Sampler {
  #trials = FIRST_TRIALS;
  #milliseconds = Infinity;

  constructor(private readonly asked: Task) {}

  first(): Promise<JobResult<Odds> | undefined> {
    return this.#sample(quick);
  }

  lasting(milliseconds: number): Promise<JobResult<Odds> | undefined> {
    const times = Math.max(1, Math.floor(milliseconds / this.#milliseconds));
    this.#trials = Math.min(MAX_TRIALS, this.#trials * times);
    return this.#sample(slow);
  }

  async #sample(runner: JobRunner): Promise<JobResult<Odds> | undefined> {
    const start = performance.now();
    const result = await runner.run("sample", this.asked, this.#trials);
    this.#milliseconds = performance.now() - start;
    return result;
  }
}
