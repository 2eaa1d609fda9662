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
