// `node playthrough.mjs SCENARIO SEED` prints what `harm run SCENARIO --seed SEED --json` does.

import { readFileSync } from "node:fs";

import { call } from "harm-wasm";

/**
 * The package reads no files, so it asks for the scenario, and for each one that `use` or `extends` names.
 * @param {string} path
 */
const read = (path) =>
  new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));

try {
  const [scenario, seed] = process.argv.slice(2);
  if (seed === undefined) throw new Error("usage: playthrough SCENARIO SEED");
  // `run` would give an object, but only the text keeps a seed past 2⁵³ exact.
  const json = call("run", { scenario, seed, read });
  console.log(json);
  /** @type {import("harm-wasm").Playthrough} */
  const played = JSON.parse(json);
  for (const problem of played.error?.problems ?? []) {
    console.error(problem.message);
    process.exitCode = problem.severity === "failure" ? 1 : 2;
  }
} catch (thrown) {
  console.error(thrown instanceof Error ? thrown.message : thrown);
  process.exitCode = 2;
}
