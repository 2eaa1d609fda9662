// `node playthrough.mjs SCENARIO SEED` prints what `harm run SCENARIO --seed SEED --json` does.

import { readFileSync } from "node:fs";

import { call } from "harm-wasm";

// The command line's exit statuses.
const CHECK_FAILED = 1;
const BAD_INPUT = 2;

/**
 * The package reads no files. It asks for the scenario, and for each file that `use` or `extends` names.
 * @param {string} path
 */
function read(path) {
  return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
}

/**
 * @param {string} scenario
 * @param {string} seed
 */
function play(scenario, seed) {
  // `run` would give an object, but only the text keeps a seed past 2⁵³ exact.
  const json = call("run", { scenario, seed, read });
  console.log(json);

  /** @type {import("harm-wasm").Playthrough} */
  const played = JSON.parse(json);
  for (const problem of played.error?.problems ?? []) {
    console.error(problem.message);
    process.exitCode =
      problem.severity === "failure" ? CHECK_FAILED : BAD_INPUT;
  }
}

try {
  const [scenario, seed] = process.argv.slice(2);
  if (seed === undefined) throw new Error("usage: playthrough SCENARIO SEED");
  play(scenario, seed);
} catch (thrown) {
  console.error(thrown instanceof Error ? thrown.message : thrown);
  process.exitCode = BAD_INPUT;
}
