// The package's types say what the engine's JSON has: no more, and no less.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Game, bundled, check, odds, outline, run, sim } from "harm-wasm";

import { assertDeclared } from "./declared-types.js";
import { ROOT, read } from "./repository.js";

const examples = bundled().map(({ name }) => ({
  scenario: `${ROOT}/examples/${name}.harm`,
  read,
}));

const EVERY_KIND_OF_STEP =
  "added armour band change character choice event let measure note refused removed result roll rule time wait window";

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
      ...examples.map(odds),
      sim({ ...examples[0], scenario, trials: 10, seed: 1 }),
    ],
  });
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
  const roll = fortuna
    .addCharacter("Bo", { clock: 5 })
    .apply("harm", { amount: 1 });

  assertDeclared({ Outcome: [choice, done, refused, roll] });
});
