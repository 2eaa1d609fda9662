import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import {
  Game,
  HarmError,
  bundled,
  call,
  check,
  odds,
  rulebook,
  run,
  version,
} from "harm-wasm";

const read = (path) => readFileSync(path, "utf8");

test("the package is at most 1.2 MB gzipped, and has the engine's version", () => {
  assert.equal(version(), JSON.parse(read("package.json")).version);
  const size = readFileSync(`harm-wasm-${version()}.tgz`).length;
  assert.ok(size <= 1_200_000, `${size} bytes`);
});

test("every bundled system plays its example, and has a rulebook", () => {
  assert.equal(
    bundled().length,
    readdirSync("../../rulesets").filter((file) => file.endsWith(".ron"))
      .length,
  );
  for (const { name, title } of bundled()) {
    const played = run({
      scenario: `../../examples/${name}.harm`,
      read,
      seed: 1,
    });
    assert.deepEqual([played.ruleset, played.error], [title, undefined]);
    assert.match(rulebook({ ruleset: name }), /## Events/);
  }
});

test("`read` is asked for each file in a chain, and a missing one is located", () => {
  assert.ok(
    check({ scenario: "../../examples/house-rules/fortuna-pulp.harm", read })
      .ok,
  );
  const { ok, problems, missing_files } = check({
    scenario: { text: '\nuse "gone.ron"' },
    read,
  });
  assert.deepEqual(
    [ok, problems[0].at.line, missing_files],
    [false, 2, ["gone.ron"]],
  );
});

test("a 64-bit seed survives, and a drawn one can be repeated", () => {
  const scenario = { text: "use fortuna\nlet roll = 1d1000000" };
  assert.match(
    call("run", { scenario, seed: 2n ** 64n - 1n }),
    /"seed": 18446744073709551615/,
  );
  const drawn = run({ scenario });
  assert.deepEqual(run({ scenario, seed: drawn.seed }), drawn);
});

test("bad input throws a HarmError, and the module goes on working", () => {
  const ada = new Game({ ruleset: "fortuna" }).addCharacter("Ada");
  const deep = `use fortuna\nmeasure ${"(".repeat(5000)}1${")".repeat(5000)}`;
  const wide =
    "use fortuna\nlet a = 1d100000\nlet b = 1d100000\nharm 1\nmeasure a * b";
  for (const [kind, attempt] of [
    ["input", () => ada.apply("harm", { amount: -1 })],
    ["request", () => ada.apply("harm", { amount: 1.5 })],
    ["input", () => new Game({ ruleset: "fortuna", save: "{" })],
    ["input", () => odds({ scenario: { text: deep } })],
    ["too_large", () => odds({ scenario: { text: wide }, memory_mb: 1 })],
  ]) {
    assert.throws(
      attempt,
      (thrown) => thrown instanceof HarmError && thrown.kind === kind,
    );
  }
  assert.throws(
    () => ada.apply("harm", { amount: 1, ignore_armor: NaN }),
    RangeError,
  );
  assert.equal(ada.value("clock"), 0);
});

test("nesting up to the limit fits the module's stack", () => {
  for (let depth = 1; ; depth++) {
    const text = `use fortuna\n${"if true {\n".repeat(depth)}harm ${"(".repeat(depth)}1${")".repeat(depth)}\n${"}\n".repeat(depth)}measure clock`;
    const { ok, problems } = check({ scenario: { text } });
    if (!ok) return assert.match(problems[0].message, /nesting/);
    assert.equal(odds({ scenario: { text } }).measures.clock.mean, 1);
  }
});
