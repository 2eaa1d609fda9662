// The package as a whole: its size, its files, its seeds and its errors.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import {
  Game,
  HarmError,
  bundled,
  call,
  check,
  handout,
  odds,
  rulebook,
  run,
  version,
} from "harm-wasm";

import { ROOT, read } from "./repository.js";

const MAX_TARBALL_BYTES = 1_800_000;

test("the package is within its size, and has the engine's version", () => {
  const manifest = createRequire(import.meta.url)("harm-wasm/package.json");
  assert.equal(version(), manifest.version);
  const { size } = statSync(`harm-wasm-${version()}.tgz`);
  assert.ok(size <= MAX_TARBALL_BYTES, `${size} bytes`);
});

test("a handout is Markdown, or a page to print", () => {
  const request = { ruleset: "keepers", settings: { stress_max: 2 } };
  assert.match(handout(request), /\*\*Stress:\*\* ☐ ☐\n/);
  assert.match(handout({ ...request, format: "html" }), /^<!DOCTYPE html>/);
});

test("every bundled system plays its example, and has a rulebook", () => {
  const rulesets = readdirSync(`${ROOT}/rulesets`).filter((file) =>
    file.endsWith(".ron"),
  );
  assert.equal(bundled().length, rulesets.length);
  for (const { name, title } of bundled()) {
    const played = run({
      scenario: `${ROOT}/examples/${name}.harm`,
      read,
      seed: 1,
    });
    assert.equal(played.ruleset, title);
    assert.equal(played.error, undefined);
    assert.match(rulebook({ ruleset: name }), /## Events/);
  }
});

test("`read` is asked for each file in a chain, and a missing one is located", () => {
  const scenario = `${ROOT}/examples/house-rules/fortuna-pulp.harm`;
  assert.ok(check({ scenario, read }).ok);

  const checked = check({ scenario: { text: '\nuse "gone.ron"' }, read });
  assert.equal(checked.ok, false);
  assert.equal(checked.problems[0]?.at?.line, 2);
  assert.deepEqual(checked.missing_files, ["gone.ron"]);
});

test("a 64-bit seed survives, and a drawn one can be repeated", () => {
  const scenario = { text: "use fortuna\nlet roll = 1d1000000" };
  const json = call("run", { scenario, seed: 2n ** 64n - 1n });
  assert.match(json, /"seed": 18446744073709551615/);

  const drawn = run({ scenario });
  assert.deepEqual(run({ scenario, seed: drawn.seed }), drawn);
});

/**
 * @param {HarmError["kind"]} kind
 * @param {() => unknown} attempt
 */
function assertFails(kind, attempt) {
  assert.throws(
    attempt,
    (thrown) => thrown instanceof HarmError && thrown.kind === kind,
  );
}

/**
 * The number 1, inside this many pairs of brackets.
 * @param {number} depth
 */
function bracketed(depth) {
  return `${"(".repeat(depth)}1${")".repeat(depth)}`;
}

test("bad input throws a HarmError, and the module goes on working", () => {
  const ada = new Game({ ruleset: "fortuna" }).addCharacter("Ada");
  const deep = `use fortuna\nmeasure ${bracketed(5000)}`;
  const wide =
    "use fortuna\nlet a = 1d100000\nlet b = 1d100000\nharm 1\nmeasure a * b";

  assertFails("input", () => ada.apply("harm", { amount: -1 }));
  assertFails("request", () => ada.apply("harm", { amount: 1.5 }));
  assertFails("input", () => new Game({ ruleset: "fortuna", save: "{" }));
  assertFails("input", () => odds({ scenario: { text: deep } }));
  assertFails("too_large", () =>
    odds({ scenario: { text: wide }, memory_mb: 1 }),
  );
  assert.throws(
    () => ada.apply("harm", { amount: 1, ignore_armor: NaN }),
    RangeError,
  );

  assert.equal(ada.value("clock"), 0);
});

/**
 * A scenario whose blocks and brackets both nest this deep.
 * @param {number} depth
 */
function nestedScenario(depth) {
  const opening = "if true {\n".repeat(depth);
  const closing = "}\n".repeat(depth);
  return {
    text: `use fortuna\n${opening}harm ${bracketed(depth)}\n${closing}measure clock`,
  };
}

test("nesting up to the limit fits the module's stack", () => {
  for (let depth = 1; ; depth++) {
    const scenario = nestedScenario(depth);
    const checked = check({ scenario });
    if (!checked.ok) {
      assert.match(checked.problems[0]?.message ?? "", /nesting/);
      return;
    }
    assert.equal(odds({ scenario }).measures.clock?.mean, 1);
  }
});

test("a long call can be watched, and cancelled by throwing", () => {
  const scenario = { text: "use fortuna\nharm 1d6\nmeasure clock" };
  /** @type {import("harm-wasm").Progress[]} */
  const heard = [];
  const watched = odds({ scenario, watch: (progress) => heard.push(progress) });
  assert.deepEqual(watched, odds({ scenario }));
  assert.deepEqual(Object.keys({ ...heard[0] }), ["states", "trials", "spent"]);

  for (const reason of [new Error("enough"), "enough"]) {
    const watch = () => {
      throw reason;
    };
    for (const name of ["odds", "sim"]) {
      assert.throws(
        () => call(name, { scenario, watch }),
        (thrown) => thrown === reason,
      );
    }
  }
  assert.deepEqual(odds({ scenario }), watched);
});
