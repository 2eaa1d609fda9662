// Runs each snippet of the README. A comment after `console.log(…);` is what it must print.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { execPath } from "node:process";
import { test } from "node:test";

const snippets = [
  ...readFileSync("README.md", "utf8").matchAll(/```js\n(.*?)```/gs),
].map(([, code]) => code);
assert.ok(snippets.length > 0);

for (const [at, input] of snippets.entries()) {
  test(`snippet ${at + 1} prints what it says`, () => {
    const printed = execFileSync(execPath, ["--input-type=module"], {
      input,
      encoding: "utf8",
    });
    assert.equal(
      printed,
      [...input.matchAll(/\); \/\/ (.*\n)/g)].map(([, line]) => line).join(""),
    );
  });
}
