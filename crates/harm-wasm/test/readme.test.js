// Runs each snippet of the README. A comment after `console.log(…);` is what it must print.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { execPath } from "node:process";
import { test } from "node:test";

import { read } from "./repository.js";

const SNIPPET = /```js\n(.*?)```/gs;
const PRINTED_LINE = /\); \/\/ (.*\n)/g;

/**
 * The first group of each match.
 * @param {string} text
 * @param {RegExp} pattern
 */
function captures(text, pattern) {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? "");
}

const snippets = captures(read("README.md"), SNIPPET);
assert.ok(snippets.length > 0);

for (const [index, snippet] of snippets.entries()) {
  test(`snippet ${index + 1} prints what it says`, () => {
    const printed = execFileSync(execPath, ["--input-type=module"], {
      input: snippet,
      encoding: "utf8",
    });
    assert.equal(printed, captures(snippet, PRINTED_LINE).join(""));
  });
}
