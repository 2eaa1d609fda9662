// A work, as harm is asked about it.

import * as harm from "harm-wasm";

import type { Task } from "../work/project.ts";
import { useLineOnly } from "../work/use-line.ts";
import {
  type TextFile,
  type Work,
  findRuleset,
  ownFiles,
  withScenarioText,
} from "../work/work.ts";

/** Far lower than the command line's, so that an endless scenario is told so within seconds. */
export const LIMITS = { scenario_steps: 50_000_000, trace_length: 20_000 };
export const SOLVER_MEMORY_MB = 256;

/** Fixed, so that sampled odds move only when the texts do. */
export const SAMPLING_SEED = 1;

/** With all its cases, if it has any. */
export function wholeScenario(work: Work): harm.OfScenario {
  return {
    scenario: work.scenario,
    read: (path) => findRuleset(work, path)?.text,
    limits: LIMITS,
  };
}

export function scenarioOf({ work, caseName }: Task): harm.OfScenario {
  const names = caseNames(work);
  return {
    ...wholeScenario(work),
    case: names.includes(caseName) ? caseName : names[0],
  };
}

/** The rules with the scenario's settings. They load even while its other lines are half typed. */
export function rulesOf(task: Task): harm.OfScenario {
  const whole = scenarioOf(task);
  // A case may have settings of its own.
  if (whole.case !== undefined) return whole;
  return withText(task.work, useLineOnly(task.work.scenario.text));
}

export function withText(work: Work, scenario: string): harm.OfScenario {
  return wholeScenario(withScenarioText(work, scenario));
}

export function caseNames(work: Work): string[] {
  if (!/case/i.test(work.scenario.text)) return [];
  const headings = edited(work, work.scenario).headings();
  return headings.filter(({ sort }) => sort === "case").map(({ name }) => name);
}

/** `file` is one of the work's, or a bundled ruleset. */
export function edited(work: Work, file: TextFile): harm.EditedFile {
  const texts = [...ownFiles(work), file].map(
    ({ name, text }) => [name, text] as const,
  );
  return new harm.EditedFile({
    file: file.name,
    files: Object.fromEntries(texts),
    limits: LIMITS,
  });
}

/** Gives the error in place of throwing it, if it is one of harm's. */
export function orError<T>(call: () => T): T | harm.HarmError {
  try {
    return call();
  } catch (thrown) {
    if (thrown instanceof harm.HarmError) return thrown;
    throw thrown;
  }
}
