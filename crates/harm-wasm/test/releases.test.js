// The package's types keep those of each frozen release. See docs/releases.md.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { breaks } from "./types-kept.js";

const RELEASES = "../../tests/releases";

for (const release of readdirSync(RELEASES).filter((name) =>
  /^\d+$/.test(name),
)) {
  test(`release ${release}'s types are kept`, () => {
    assert.deepEqual(
      breaks(`${RELEASES}/${release}/types/index.d.ts`, "dist/index.d.ts"),
      [],
    );
  });
}

test("the comparison tells a break from an addition", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "harm-types-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const declared = (name, texts) => {
    const path = join(folder, `${name}.d.ts`);
    writeFileSync(
      path,
      texts
        .map((text, at) => `export declare function f${at}${text};\n`)
        .join(""),
    );
    return path;
  };
  const changes = [
    ["(): { a: number }", "(): { a: number; b: string }", null],
    ['(): { kind: "a" }[]', '(): ({ kind: "a" } | { kind: "b" })[]', null],
    [
      "(x: { a: number }): void",
      "(x: { a?: number | string; b?: number }, y?: number): void",
      null,
    ],
    ["(): { a: number }", "(): { b: number }", "().a is gone"],
    ["(): { a: number }", "(): { a?: number }", "().a may now be undefined"],
    ["(): number[]", "(): (number | null)[]", "()[] may now be null"],
    [
      "(): Record<string, number>",
      "(): Record<string, string>",
      "()[] was number, and is now string",
    ],
    ['(x: "a" | "b"): void', '(x: "a"): void', '(x) no longer has "b"'],
    [
      "(x: { a?: number }): void",
      "(x: { a: number }): void",
      "(x).a no longer has undefined",
    ],
    [
      "(x: { a: 1 }): void",
      "(x: { a: 1; b: 2 }): void",
      "(x).b is new, and cannot be left out",
    ],
    ["(): void", "(x: number): void", " needs more arguments"],
  ];
  const frozen = changes.map(([before]) => before);
  const today = changes.map(([, after]) => after);
  const expected = changes.flatMap(([, , fault], at) =>
    fault ? [`f${at}${fault}`] : [],
  );
  assert.deepEqual(
    breaks(declared("frozen", frozen), declared("today", today)),
    expected,
  );
});
