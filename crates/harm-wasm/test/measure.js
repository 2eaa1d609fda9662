// Prints the processor time of some typical calls, for docs/performance.md. It asserts no speed.

import console from "node:console";
import { cpuUsage } from "node:process";

import { Game, check, odds, sim } from "harm-wasm";

import { ROOT, read } from "./repository.js";

/** Enough for V8 to have optimised the module's busy functions, which it does on other threads. */
const WARM_UP_RUNS = 5;
const TIMED_RUNS = 9;

/** @param {string} path */
function scenarioAt(path) {
  return { scenario: `${ROOT}/${path}`, read };
}

function playEvents() {
  const game = new Game({ ruleset: "fortuna", seed: 1 });
  for (let count = 0; count < 1000; count++) {
    game.addCharacter(`Extra ${count}`).apply("harm", { amount: 2 });
  }
  game.free();
}

/** @type {Record<string, () => unknown>} */
const WORK = {
  "check kodranni": () => check({ ruleset: "kodranni" }),
  "odds kodranni.harm": () => odds(scenarioAt("examples/kodranni.harm")),
  "odds shaken-odds.harm": () =>
    odds(scenarioAt("examples/homebrew/shaken-odds.harm")),
  "sim attrition-100.harm, 20,000 trials": () =>
    sim({
      ...scenarioAt("tests/cases/odds/attrition-100.harm"),
      trials: 20_000,
      seed: 1,
    }),
  "1,000 characters, each hit once": playEvents,
};

/** @param {() => unknown} work */
function medianMilliseconds(work) {
  for (let run = 0; run < WARM_UP_RUNS; run++) work();
  const times = [];
  for (let run = 0; run < TIMED_RUNS; run++) {
    const start = cpuUsage();
    work();
    const { user, system } = cpuUsage(start);
    times.push((user + system) / 1000);
  }
  times.sort((a, b) => a - b);
  return times[Math.floor(TIMED_RUNS / 2)] ?? NaN;
}

for (const [name, work] of Object.entries(WORK)) {
  console.log(`${name}: ${medianMilliseconds(work).toFixed(1)} ms`);
}
