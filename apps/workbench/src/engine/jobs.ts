// Everything that the page asks of harm. It runs in a worker, which may be ended at any moment, so it keeps nothing.

import * as harm from "harm-wasm";

import { useLine } from "../work/use-line.ts";
import { type Work, fileAt } from "../work/work.ts";
import { type Move, sit } from "./table.ts";

/** Far lower than the command line's, so that an endless scenario is told so within seconds. */
const LIMITS = { scenario_steps: 50_000_000, trace_length: 20_000 };

function loading(work: Work, text = work.scenario.text): harm.OfScenario {
  return {
    scenario: { ...work.scenario, text },
    read: (path) => fileAt(work, path)?.text,
    limits: LIMITS,
  };
}

/** The rules alone, with the scenario's settings unless those are what is wrong. */
function rules(work: Work): harm.OfScenario {
  const withSettings = loading(
    work,
    useLine(work.scenario.text, { settings: true }),
  );
  return harm.check(withSettings).ok
    ? withSettings
    : loading(work, useLine(work.scenario.text, { settings: false }));
}

export const jobs = {
  bundled: () => harm.bundled(),

  /** `spare` is a ruleset that is on show and that the scenario does not use. */
  check(
    work: Work,
    spare?: string,
  ): { problems: harm.Problem[]; outline?: harm.Outline } {
    const { problems } = harm.check(loading(work));
    if (spare)
      problems.push(
        ...harm.check({ ruleset: spare, read: loading(work).read }).problems,
      );
    try {
      return {
        problems,
        outline: harm.outline(
          loading(work, useLine(work.scenario.text, { settings: false })),
        ),
      };
    } catch (thrown) {
      if (thrown instanceof harm.HarmError) return { problems };
      throw thrown;
    }
  },

  odds: (work: Work, solving: harm.Solving) =>
    harm.odds({ ...loading(work), ...solving, memory_mb: 256 }),
  sim: (work: Work, trials: number) =>
    harm.sim({ ...loading(work), trials, seed: 1 }),
  run: (work: Work, seed: number) => harm.run({ ...loading(work), seed }),
  rulebook: (work: Work) => harm.rulebook(rules(work)),
  sit: (work: Work, save: string | undefined, askRolls: boolean, move?: Move) =>
    sit(rules(work), work.scenario.text, save, askRolls, move),
};

export type Jobs = typeof jobs;
