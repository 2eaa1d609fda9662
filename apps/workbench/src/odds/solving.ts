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
} from "../engine/runner.ts";
import type { Answer, Odds } from "../engine/solving.ts";
import { openCount, task } from "../work/open-work.ts";
import { type Task, goalOf } from "../work/project.ts";

/** In the solver's billions of steps. */
const QUICK_WORK = 0.02;
const FIRST_TRIALS = 200;
const MAX_TRIALS = 100_000;
const SECOND_SAMPLE_MS = 1_000;
const LAST_SAMPLE_MS = 4_000;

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

export function startSolving(): void {
  openCount.subscribe(() => {
    solved.value = undefined;
    latestOdds.value = undefined;
  });
  effect(() => {
    void solve(task.value, openCount.value);
  });
}

async function solve(asked: Task, opening: number): Promise<void> {
  const isWanted = () => asked === task.peek() && opening === openCount.peek();

  /** Says whether there is any point in going on. */
  function publish(
    result: JobResult<Answer> | undefined,
    stage: "refining" | "final",
  ): boolean {
    if (!result || !isWanted()) return false;
    const { value: answer, failure } = result;
    const isRefining = stage === "refining" && !failure;
    solved.value = { task: asked, answer, failure, isRefining };
    if (answer) latestOdds.value = "report" in answer ? answer : undefined;
    return isRefining;
  }

  slow.cancel();
  const first = await quick.run("odds", asked, QUICK_WORK);
  if (!isTooLarge(first)) {
    publish(first, "final");
    return;
  }

  // A sample takes first options, so under best play it is only a last resort.
  const sampler = new Sampler(asked);
  if (goalOf(asked.strategy) === undefined) {
    if (!publish(await sampler.first(), "refining")) return;
    if (!publish(await sampler.lasting(SECOND_SAMPLE_MS), "refining")) return;
  }
  const exact = await slow.run("odds", asked, undefined);
  if (!isTooLarge(exact)) {
    publish(exact, "final");
    return;
  }
  if (
    goalOf(asked.strategy) !== undefined &&
    !publish(await sampler.first(), "refining")
  ) {
    return;
  }
  publish(await sampler.lasting(LAST_SAMPLE_MS), "final");
}

function isTooLarge(result: JobResult<unknown> | undefined): boolean {
  const kind = result?.failure?.kind;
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
