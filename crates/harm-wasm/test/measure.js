// Prints the processor time of some typical calls, for docs/performance.md. It asserts no speed.
//
// `npm run measure` passes `--no-liftoff`. Without it, V8 optimises the module on other threads while
// the calls run, and that would count as their time.

import console from "node:console";
import { cpuUsage } from "node:process";

import { Game, check, odds, sim } from "harm-wasm";

import { ROOT, read } from "./repository.js";

const RUNS = 15;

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
function quickestMilliseconds(work) {
  let quickest = Infinity;
  for (let run = 0; run < RUNS; run++) {
    const start = cpuUsage();
    work();
    const { user, system } = cpuUsage(start);
    quickest = Math.min(quickest, (user + system) / 1000);
  }
  return quickest;
}

for (const [name, work] of Object.entries(WORK)) {
  console.log(`${name}: ${quickestMilliseconds(work).toFixed(1)} ms`);
}
