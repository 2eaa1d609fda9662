// The package's types say what the engine's JSON has: no more, and no less.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  Game,
  bundled,
  cases,
  check,
  dice,
  odds,
  outline,
  roll,
  run,
  sim,
} from "harm-wasm";

import { assertDeclared } from "./declared-types.js";
import { ROOT, read } from "./repository.js";

const examples = bundled().map(({ name }) => ({
  scenario: `${ROOT}/examples/${name}.harm`,
  read,
}));

/** @param {{ scenario: string }} example */
function isSmallEnoughToSolve({ scenario }) {
  return !scenario.endsWith("dnd5e_combat.harm");
}

const EVERY_KIND_OF_STEP =
  "added armour band begin change character choice event leave let measure note refused removed reset result roll rule set standing time wait window";

test("every kind of step is declared", () => {
  const steps = examples.flatMap(
    (example) => run({ ...example, seed: 1 }).steps,
  );

  const game = new Game({ ruleset: "keepers", seed: 1 });
  game.addCharacter();
  const outcome = game.play(
    "let level = 1; harm lesser 'Cut' body; refused tend 'Nothing'; measure stress",
  );
  assert.ok(outcome.status === "done");
  steps.push(...outcome.trace);

  const story = { text: "use fate_condensed\nbegin scene\nhit 1\nwait 1h" };
  steps.push(...run({ scenario: story, seed: 1 }).steps);
  steps.push(...roll({ dice: ["9d2ro1kh3"], seed: 1 }).steps);

  for (const name of ["sides", "between-two"]) {
    const scenario = `${ROOT}/tests/cases/encounters/${name}.harm`;
    steps.push(...run({ scenario, read, seed: 1 }).steps);
  }

  const kinds = new Set(steps.map((step) => step.kind));
  assert.deepEqual([...kinds].sort(), EVERY_KIND_OF_STEP.split(" "));
  assertDeclared({ Step: steps });
});

test("the replies of calls are declared", () => {
  const scenario = {
    text: "use keepers\nrepeat until stress > 1 { harm extreme 'Cut' body }\nmeasure stress",
  };
  assertDeclared({
    Bundled: bundled(),
    Checked: [check({ scenario: { text: "use fortuna\nmeasure clok" } })],
    Outline: examples.map(outline),
    Playthrough: examples.map((example) => run({ ...example, seed: 1 })),
    Report: [
      ...examples.filter(isSmallEnoughToSolve).map(odds),
      sim({ ...examples[0], scenario, trials: 10, seed: 1 }),
    ],
  });
});

test("dice and cases have calls of their own", () => {
  const report = dice({ dice: ["2d4+1"] });
  assert.equal(report.measures["2d4+1"]?.mean, 6);

  const scenario = `${ROOT}/tests/language/state/shared-row.harm`;
  const [first] = cases({ scenario, read });
  const played = run({ scenario, read, case: first, seed: 1 });
  assert.equal(played.characters[0]?.fields[2]?.max_total, 5);
  assertDeclared({ Report: [report], Playthrough: [played] });
});

test("a game's outcomes are declared", () => {
  const keepers = new Game({ ruleset: "keepers", seed: 1 });
  const ada = keepers.addCharacter("Ada");
  const choice = ada.apply("harm", {
    level: "extreme",
    name: "Impaled",
    area: "body",
  });
  const done = keepers.answer("resist");
  const refused = ada.apply("tend", { name: "Impaled" });

  const fortuna = new Game({ ruleset: "fortuna", ask_rolls: true });
  const asked = fortuna
    .addCharacter("Bo", { clock: 5 })
    .apply("harm", { amount: 1 });

  assertDeclared({ Outcome: [choice, done, refused, asked] });
});
