// Sides, shared things, and characters who act on each other, join and leave.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Game, HarmError, outline, run } from "harm-wasm";
import "harm-wasm/nobody";

import { assertDeclared } from "./declared-types.js";
import { ROOT, read } from "./repository.js";

const CASES = `${ROOT}/tests/cases/encounters`;
const SKIRMISH = { ruleset: `${CASES}/skirmish.ron`, read };

function skirmish() {
  const game = new Game({ ...SKIRMISH, seed: 1, undo_depth: 9 });
  game.addSide("party");
  game.addSide("rats", "gm");
  const ana = game.addCharacter("Ana", {}, "party");
  const rat = game.addCharacter("Rat", { vigour: 3 }, "rats");
  return { game, ana, rat };
}

/** @param {{ name: string }[]} characters */
function names(characters) {
  return characters.map(({ name }) => name);
}

/** @param {() => unknown} attempt */
function assertHasLeft(attempt) {
  assert.throws(
    attempt,
    (thrown) =>
      thrown instanceof HarmError && thrown.message.includes("has left"),
  );
}

test("a character is an argument, as a handle or by name", () => {
  const { game, ana, rat } = skirmish();
  ana.apply("drain", { target: rat, amount: 1 });
  assert.equal(rat.value("hp"), 2);
  ana.apply("drain", { target: "rat", amount: 2 });
  assert.equal(rat.value("hp"), 0);

  assert.equal(game.shared()?.fields[0]?.value, 1);
  assert.equal(game.changes()?.shared, true);
  assert.deepEqual(names(game.changes()?.characters ?? []), ["Rat"]);
  assert.equal(ana.apply("attack", { target: null }).status, "refused");
});

test("sheets and shared things are corrected, and a character is reset", () => {
  const { game, ana, rat } = skirmish();
  rat.set({ hp: 0, guard: ana });
  assert.equal(rat.value("guard"), "Ana");
  assert.equal(ana.value("doom"), 0);
  rat.set({ guard: null });
  assert.equal(rat.value("guard"), null);

  game.setShared({ nights: 4 });
  rat.reset();
  assert.equal(rat.value("hp"), 3);
  assert.equal(rat.value("nights"), 4);
});

test("the handle of one who has left is never someone else's", () => {
  const { game, ana, rat } = skirmish();
  rat.remove();
  assert.deepEqual(game.changes()?.left, [{ id: rat.id, name: "Rat" }]);
  const second = game.addCharacter("Rat");

  assertHasLeft(() => rat.sheet());
  assertHasLeft(() => ana.apply("attack", { target: rat }));
  assertHasLeft(() => ana.set({ guard: rat }));

  const resumed = new Game({ ...SKIRMISH, save: game.save() });
  assertHasLeft(() => resumed.character(rat));
  assert.equal(resumed.character(second).value("hp"), 10);

  game.undo();
  game.undo();
  assert.equal(rat.value("hp"), 3);
  game.addCharacter("Bat");
  assertHasLeft(() => second.value("hp"));
});

test("sides list their members, and the GM makes the choices of its own", () => {
  const { game, ana, rat } = skirmish();
  const sides = game.sides();
  assert.deepEqual(names(sides), ["party", "rats"]);
  assert.equal(sides[1]?.played_by, "gm");
  assert.equal(sides[1].members[0]?.value("vigour"), 3);

  const outcome = ana.apply("attack", { target: rat });
  assert.ok(outcome.status === "asked" && outcome.question.kind === "choice");
  assert.equal(outcome.question.who, "Rat");
  assert.equal(outcome.question.owner, "gm");

  assertDeclared({
    Outcome: [outcome],
    Sheet: [rat.sheet(), game.shared()],
    Outline: [outline(SKIRMISH)],
    Playthrough: [run({ scenario: `${CASES}/sides.harm`, read, seed: 1 })],
  });
});
