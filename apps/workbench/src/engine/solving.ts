// The jobs that work out a scenario's odds, or play it once.

import * as harm from "harm-wasm";

import { type Strategy, type Task, goalOf } from "../work/project.ts";
import {
  LIMITS,
  SAMPLING_SEED,
  SOLVER_MEMORY_MB,
  orError,
  scenarioOf,
  withText,
} from "./requests.ts";

const MAX_SUGGESTIONS = 12;
const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

export interface Odds {
  report: harm.Report;
  /** The one that the report follows, which is not always the one that was asked for. */
  strategy: Strategy;
  /** Why best play could not be aimed at its goal, if that is so. */
  goalProblem?: string;
}

/** In place of odds, for a scenario with no `measure`. */
export interface Unmeasured {
  /** What stopped one playing of it. */
  problems: harm.Problem[];
  /** Things that a `measure` line could name. */
  suggestions: string[];
}

export type Answer = Odds | Unmeasured;

/** `work` is the solver's limit, in billions of steps. */
export function odds(task: Task, work: number | undefined): Answer {
  const request = { ...scenarioOf(task), memory_mb: SOLVER_MEMORY_MB, work };
  const { strategy } = task;
  const report = orError(() => harm.odds({ ...request, ...strategy }));
  if (!(report instanceof harm.HarmError)) return { report, strategy };

  // What is wrong with the question, and not with the texts, has no place in them.
  const [problem] = report.problems;
  if (report.kind !== "input" || problem?.at) throw report;
  if (!hasMeasure(task)) return unmeasured(task);
  if (goalOf(strategy) === undefined) throw report;
  return {
    report: harm.odds(request),
    strategy: {},
    goalProblem: problem?.message,
  };
}

/** Best play cannot be sampled, so each choice takes its first option. */
export function sample(task: Task, trials: number): Odds {
  const report = harm.odds({
    ...scenarioOf(task),
    trials,
    seed: SAMPLING_SEED,
  });
  return { report, strategy: {} };
}

export function run(task: Task, seed: number): harm.Playthrough {
  return harm.run({
    ...scenarioOf(task),
    ...task.strategy,
    seed,
    memory_mb: SOLVER_MEMORY_MB,
  });
}

export function dice(expressions: string[]): harm.Report {
  return harm.dice({
    dice: expressions,
    limits: LIMITS,
    memory_mb: SOLVER_MEMORY_MB,
  });
}

export function roll(expressions: string[]): harm.Playthrough {
  return harm.roll({ dice: expressions, limits: LIMITS });
}

function hasMeasure({ work }: Task): boolean {
  return /\bmeasure\b/i.test(work.scenario.text.replace(/#.*/g, ""));
}

function unmeasured(task: Task): Unmeasured {
  const played = harm.run({ ...scenarioOf(task), seed: SAMPLING_SEED });
  const suggestions = tracksAtTheEnd(played).slice(0, MAX_SUGGESTIONS);

  const lines = suggestions.map((name) => `measure ${name}`);
  const withAll = [task.work.scenario.text, ...lines].join("\n");
  const areSound = harm.check(withText(task.work, withAll)).ok;
  return {
    problems: played.error?.problems ?? [],
    suggestions: areSound ? suggestions : [],
  };
}

/** The first character's, and the shared ones. Among several, a track needs its owner's name. */
function tracksAtTheEnd({ characters, shared }: harm.Playthrough): string[] {
  const tracksOf = (sheet: harm.Sheet | undefined) =>
    sheet?.fields.filter((field) => !field.is_stat).map(({ name }) => name) ??
    [];
  const [first, second] = characters;
  const name = first?.name ?? "";
  const owner = PLAIN_NAME.test(name) ? name : JSON.stringify(name);
  const own = tracksOf(first).map((track) =>
    second ? `${owner}.${track}` : track,
  );
  return [...own, ...tracksOf(shared)];
}
