// Holds real replies to the package's TypeScript types, which are written by hand.
//
// Each reply is written out as a literal of its type, and compiled. TypeScript then rejects a field
// that is missing or of the wrong type, and also one that the type does not declare.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import ts from "typescript";

/** @type {ts.CompilerOptions} */
const OPTIONS = {
  strict: true,
  module: ts.ModuleKind.Preserve,
  lib: ["lib.esnext.d.ts"],
  types: [],
  skipLibCheck: true,
};

/** @param {Record<string, unknown[]>} repliesByType Replies, under the name of their exported type. */
export function assertDeclared(repliesByType) {
  const types = JSON.stringify(resolve("dist/types/index.js"));
  const nobody = JSON.stringify(resolve("dist/nobody.js"));
  const lines = [`import type * as harm from ${types};`, `import ${nobody};`];
  for (const [type, replies] of Object.entries(repliesByType)) {
    assert.ok(replies.length > 0, `no ${type} was given`);
    for (const reply of replies) {
      lines.push(`(${JSON.stringify(reply)}) satisfies harm.${type};`);
    }
  }
  assert.deepEqual(compileErrors(lines.join("\n")), []);
}

/** @param {string} source */
function compileErrors(source) {
  const folder = mkdtempSync(join(tmpdir(), "harm-replies-"));
  try {
    const path = join(folder, "replies.ts");
    writeFileSync(path, source);
    const errors = ts.getPreEmitDiagnostics(ts.createProgram([path], OPTIONS));
    const messages = errors.map((error) =>
      ts.flattenDiagnosticMessageText(error.messageText, "\n"),
    );
    return [...new Set(messages)];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
