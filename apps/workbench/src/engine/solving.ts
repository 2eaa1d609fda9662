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
  /** The case that it is of, if the scenario has any. */
  caseName: string | undefined;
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
  if (!(report instanceof harm.HarmError)) {
    return { report, strategy, caseName: request.case };
  }

  // What is wrong with the question, and not with the texts, has no place in them.
  const [problem] = report.problems;
  if (report.kind !== "input" || problem?.at) throw report;
  if (!hasMeasure(task)) return unmeasured(task);
  if (goalOf(strategy) === undefined) throw report;
  return {
    report: harm.odds(request),
    strategy: {},
    caseName: request.case,
    goalProblem: problem?.message,
  };
}

/** Best play cannot be sampled, so each choice takes its first option. */
export function sample(task: Task, trials: number): Odds {
  const request = scenarioOf(task);
  const report = harm.odds({ ...request, trials, seed: SAMPLING_SEED });
  return { report, strategy: {}, caseName: request.case };
}

export function run(task: Task, seed: number): harm.Playthrough {
  return harm.run({
    ...scenarioOf(task),
    ...task.strategy,
    seed,
    memory_mb: SOLVER_MEMORY_MB,
  });
}

export interface DiceOdds {
  /** Of the expressions that are sound. */
  report: harm.Report;
  slips: { expression: string; problems: harm.Problem[] }[];
}

/** Each is solved apart, so that a slip in one leaves the others on show. */
export function dice(expressions: string[]): DiceOdds {
  const found: DiceOdds = {
    report: { method: "exact", measures: {} },
    slips: [],
  };
  for (const expression of expressions) {
    const own = orError(() =>
      harm.dice({
        dice: [expression],
        limits: LIMITS,
        memory_mb: SOLVER_MEMORY_MB,
      }),
    );
    if (own instanceof harm.HarmError) {
      found.slips.push({ expression, problems: own.problems });
    } else {
      found.report.measures = { ...found.report.measures, ...own.measures };
      found.report.remainder =
        Math.max(found.report.remainder ?? 0, own.remainder ?? 0) || undefined;
    }
  }
  return found;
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
