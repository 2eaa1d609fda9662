// The package's types keep those of each frozen release. See docs/releases.md.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { breakingChanges } from "./breaking-changes.js";
import { ROOT } from "./repository.js";

const RELEASES = `${ROOT}/tests/releases`;
const releases = readdirSync(RELEASES).filter((name) => /^\d+$/.test(name));

for (const release of releases) {
  test(`release ${release}'s types are kept`, () => {
    const frozen = `${RELEASES}/${release}/types/index.d.ts`;
    assert.deepEqual(breakingChanges(frozen, "dist/index.d.ts"), []);
  });
}

/** Changes to a function's signature. Those that break a caller have the fault that must be found. */
const CHANGES = [
  { frozen: "(): { a: number }", today: "(): { a: number; b: string }" },
  {
    frozen: '(): { kind: "a" }[]',
    today: '(): ({ kind: "a" } | { kind: "b" })[]',
  },
  {
    frozen: "(x: { a: number }): void",
    today: "(x: { a?: number | string; b?: number }, y?: number): void",
  },
  {
    frozen: "(): { a: number }",
    today: "(): { b: number }",
    fault: "().a is gone",
  },
  {
    frozen: "(): { a: number }",
    today: "(): { a?: number }",
    fault: "().a may now be undefined",
  },
  {
    frozen: "(): number[]",
    today: "(): (number | null)[]",
    fault: "()[] may now be null",
  },
  {
    frozen: "(): Record<string, number>",
    today: "(): Record<string, string>",
    fault: "()[] was number, and is now string",
  },
  {
    frozen: '(x: "a" | "b"): void',
    today: '(x: "a"): void',
    fault: '(x) no longer has "b"',
  },
  {
    frozen: "(x: { a?: number }): void",
    today: "(x: { a: number }): void",
    fault: "(x).a no longer has undefined",
  },
  {
    frozen: "(x: { a: 1 }): void",
    today: "(x: { a: 1; b: 2 }): void",
    fault: "(x).b is new, and cannot be left out",
  },
  {
    frozen: "(): void",
    today: "(x: number): void",
    fault: " needs more arguments",
  },
];

/**
 * Writes one side of `CHANGES` as the functions `f0`, `f1` and so on, and gives the file's path.
 * @param {string} folder
 * @param {"frozen" | "today"} side
 */
function writeDeclarations(folder, side) {
  const path = join(folder, `${side}.d.ts`);
  const lines = CHANGES.map(
    (change, index) => `export declare function f${index}${change[side]};\n`,
  );
  writeFileSync(path, lines.join(""));
  return path;
}

test("the comparison tells a break from an addition", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "harm-types-"));
  context.after(() => rmSync(folder, { recursive: true }));

  const frozen = writeDeclarations(folder, "frozen");
  const today = writeDeclarations(folder, "today");
  const expected = [];
  for (const [index, { fault }] of CHANGES.entries()) {
    if (fault) expected.push(`f${index}${fault}`);
  }
  assert.deepEqual(breakingChanges(frozen, today), expected);
});
