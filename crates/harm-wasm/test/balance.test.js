// Sweeps, diffs, tests and coverage. Each reply is also held to its declared type.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as harm from "harm-wasm";

import { assertDeclared } from "./declared-types.js";

const LAST_BLOW = "use fortuna\ncharacter clock=5\nharm 1\nmeasure dead\n";
const KIND_RULES =
  'Ruleset(format: 1, name: "Kind", extends: "fortuna", settings: { "miracle_on": Change(7) })';

/** @param {string} path */
function readKindRules(path) {
  return path === "kind.ron" ? KIND_RULES : undefined;
}

/** @param {harm.Report} report */
function chanceOfDeath(report) {
  return report.measures.dead?.mean?.toFixed(4);
}

test("a sweep solves each combination, and reads the files that it needs", () => {
  const swept = harm.sweep({
    scenario: { text: LAST_BLOW },
    ruleset: "kind.ron",
    read: readKindRules,
    axes: [
      { name: "miracle_on", values: [7, 11] },
      { name: "clock", values: "4..5" },
    ],
  });

  const rows = swept.points.map((point) => [
    point.values,
    chanceOfDeath(point),
  ]);
  assert.deepEqual(rows, [
    [{ miracle_on: 7, clock: 4 }, "0.0000"],
    [{ miracle_on: 7, clock: 5 }, "0.4167"],
    [{ miracle_on: 11, clock: 4 }, "0.0000"],
    [{ miracle_on: 11, clock: 5 }, "0.9167"],
  ]);
  assertDeclared({ Sweep: [swept] });
});

test("a sweep of a name that the rules lack throws", () => {
  const axes = [{ name: "miracles_on", values: [7] }];
  assert.throws(() => harm.sweep({ scenario: { text: LAST_BLOW }, axes }), {
    name: "HarmError",
    kind: "input",
    message: /miracles_on/,
  });
});

test("a diff gives both sides' odds, and where the rules differ", () => {
  const compared = harm.diff({
    scenario: { text: LAST_BLOW },
    before: "fortuna",
    after: "kind.ron",
    read: readKindRules,
  });

  assert.equal(chanceOfDeath(compared.before), "0.9167");
  assert.equal(chanceOfDeath(compared.after), "0.4167");
  assert.deepEqual(compared.rules, [
    { path: ["settings", "miracle_on", "default"], before: "11", after: "7" },
  ]);
  assertDeclared({ Diff: [compared] });
});

test("a stored snapshot passes until the odds move", () => {
  const scenario = { text: `${LAST_BLOW}snapshot` };
  const snapshot = harm.snapshot({ scenario });

  const unstored = harm.test({ scenario });
  assert.equal(unstored.passed, false);
  assert.equal(unstored.snapshot, snapshot);

  const same = harm.test({ scenario, snapshot });
  assert.deepEqual(same, {
    passed: true,
    failures: [],
    snapshot,
    warnings: [],
  });

  const moved = harm.test({ scenario, snapshot, settings: { miracle_on: 7 } });
  const [failure] = moved.failures;
  assert.ok(failure?.kind === "snapshot" && failure.mismatch === "odds");
  const death = failure.changes.find(({ label }) => label === "dead = true");
  assert.equal(death?.before, 91.666667);
  assert.equal(death?.after, 41.666667);

  assertDeclared({ Verdict: [unstored, same, moved] });
});

test("a test that fails says how", () => {
  const scenarioByKind = {
    play: "use fortuna\nharm 1\nexpect clock == 2",
    target: `${LAST_BLOW}target dead 5% to 40%`,
    too_large:
      "use fortuna\nlet a = 1d100000\nlet b = 1d100000\nharm 1\nmeasure a * b\nsnapshot",
  };

  const verdicts = [];
  for (const [kind, text] of Object.entries(scenarioByKind)) {
    const verdict = harm.test({ scenario: { text }, memory_mb: 1 });
    assert.equal(verdict.passed, false);
    assert.equal(verdict.failures[0]?.kind, kind);
    verdicts.push(verdict);
  }
  assertDeclared({ Verdict: verdicts });
});

/** @param {harm.Coverage} coverage */
function reachedEvents(coverage) {
  return coverage.files
    .flatMap(({ parts }) => parts)
    .filter(({ kind, reached }) => kind === "event" && reached)
    .map(({ name }) => name);
}

test("coverage adds up what each scenario reaches", () => {
  const blow = { text: LAST_BLOW };
  const affliction = { text: 'use fortuna\nafflict "Nausea" "might"' };

  const ofOne = harm.coverage({ scenario: blow });
  assert.deepEqual(reachedEvents(ofOne), ["harm"]);

  const ofBoth = harm.coverage({ scenarios: [blow, affliction] });
  assert.deepEqual(reachedEvents(ofBoth), ["harm", "afflict"]);
  assertDeclared({ Coverage: [ofOne, ofBoth] });
});
