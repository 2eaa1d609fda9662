// Everything that the page asks of harm. Jobs run in a worker that may be ended at any moment, so
// they keep nothing from one to the next.

import * as harm from "harm-wasm";

import { useLineOnly, useLineWithoutSettings } from "../work/use-line.ts";
import { type Work, findRuleset, withScenarioText } from "../work/work.ts";
import { type GameView, type MoveRequest, playMove } from "./move.ts";

/** Far lower than the command line's, so that an endless scenario is told so within seconds. */
const LIMITS = { scenario_steps: 50_000_000, trace_length: 20_000 };
const SOLVER_MEMORY_MB = 256;

/** Fixed, so that sampled odds move only when the texts do. */
const SAMPLING_SEED = 1;

interface CheckResult {
  problems: harm.Problem[];
  /** Without the scenario's settings. There is none if the ruleset does not load. */
  outline: harm.Outline | undefined;
}

export const jobs = { bundled, check, odds, sim, run, rulebook, play };

export type Jobs = typeof jobs;

function bundled(): harm.Bundled[] {
  return harm.bundled();
}

/** `unusedRuleset` names one that is on show, and that the scenario does not lead to. */
function check(work: Work, unusedRuleset?: string): CheckResult {
  const request = wholeScenario(work);
  const { problems } = harm.check(request);
  if (unusedRuleset) {
    const unused = harm.check({ ruleset: unusedRuleset, read: request.read });
    problems.push(...unused.problems);
  }
  return { problems, outline: outlineIfItLoads(work) };
}

function odds(work: Work, solving: harm.Solving): harm.Report {
  return harm.odds({
    ...wholeScenario(work),
    ...solving,
    memory_mb: SOLVER_MEMORY_MB,
  });
}

function sim(work: Work, trials: number): harm.Report {
  return harm.sim({ ...wholeScenario(work), trials, seed: SAMPLING_SEED });
}

function run(work: Work, seed: number): harm.Playthrough {
  return harm.run({ ...wholeScenario(work), seed });
}

function rulebook(work: Work): string {
  return harm.rulebook(rules(work));
}

function play(work: Work, request: MoveRequest): GameView {
  return playMove(rules(work), work.scenario.text, request);
}

function wholeScenario(work: Work): harm.OfScenario {
  return {
    scenario: work.scenario,
    read: (path) => findRuleset(work, path)?.text,
    limits: LIMITS,
  };
}

/** The rules alone, with the scenario's settings unless those are what is wrong. */
function rules(work: Work): harm.OfScenario {
  const useLine = useLineOnly(work.scenario.text);
  const request = wholeScenario(withScenarioText(work, useLine));
  return harm.check(request).ok ? request : rulesWithoutSettings(work);
}

function rulesWithoutSettings(work: Work): harm.OfScenario {
  const useLine = useLineWithoutSettings(work.scenario.text);
  return wholeScenario(withScenarioText(work, useLine));
}

function outlineIfItLoads(work: Work): harm.Outline | undefined {
  try {
    return harm.outline(rulesWithoutSettings(work));
  } catch (thrown) {
    if (thrown instanceof harm.HarmError) return undefined;
    throw thrown;
  }
}
