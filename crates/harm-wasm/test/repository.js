// The repository's files, as the tests reach them. npm runs the tests in the package's folder.

import { readFileSync } from "node:fs";

export const ROOT = "../..";

/**
 * @param {string} path
 * @returns {string}
 */
export function read(path) {
  return readFileSync(path, "utf8");
}

/**
 * The path of a scenario that plays a bundled system, and is small enough to solve.
 * @param {string} system
 */
export function exampleOf(system) {
  return system === "dnd5e_combat"
    ? `${ROOT}/tests/cases/encounters/attacks.harm`
    : `${ROOT}/examples/${system}.harm`;
}
