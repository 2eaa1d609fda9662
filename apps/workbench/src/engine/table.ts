// One move of play. The game lives in its save, which is how it follows edits to the rules and how undo works.

import {
  Game,
  HarmError,
  type Named,
  type OfScenario,
  type Outcome,
  type Value,
} from "harm-wasm";

export type Move =
  | { kind: "character"; name: string; values: Named }
  | { kind: "event"; character: string; event: string; values: Named }
  | { kind: "wait"; length: string }
  | { kind: "pass"; count: number; unit: string }
  | { kind: "lines"; lines: string }
  | { kind: "answer"; value: Value }
  | { kind: "choose"; position: number }
  | { kind: "roll" | "cancel" };

export function sit(
  rules: OfScenario,
  scenario: string,
  save: string | undefined,
  askRolls: boolean,
  move?: Move,
) {
  const game =
    save === undefined
      ? newGame(rules, scenario)
      : new Game({ ...rules, save });
  try {
    game.setOptions({ ask_rolls: askRolls });
    const outcome = move && make(game, move);
    return {
      outcome,
      save: game.save(),
      misfits: game.misfits(),
      outline: game.outline(),
      question: game.question(),
      characters: game
        .characters()
        .map((each) => ({ sheet: each.sheet(), legal: each.legalEvents() })),
    };
  } finally {
    game.free();
  }
}

export type Seated = ReturnType<typeof sit>;

/** Seats the scenario's characters, or a plain one if those do not fit the rules. */
function newGame(rules: OfScenario, scenario: string): Game {
  const game = new Game(rules);
  const lines = scenario
    .match(/^[ \t]*character\b[^;\n\u2028\u2029]*/gim)
    ?.slice(0, 20);
  try {
    if (lines) game.play(lines.join("\n"));
  } catch (thrown) {
    if (!(thrown instanceof HarmError)) throw thrown;
  }
  game.cancel();
  if (game.characters().length === 0) game.addCharacter();
  return game;
}

function make(game: Game, move: Move): Outcome | undefined {
  switch (move.kind) {
    case "character": {
      const text = `character ${game.addCharacter(move.name, move.values).name}`;
      return {
        status: "done",
        results: {},
        lines: [],
        trace: [{ kind: "character", values: move.values, text }],
      };
    }
    case "event":
      return game.character(move.character).apply(move.event, move.values);
    case "wait":
      return game.wait(move.length);
    case "pass":
      return game.wait(move.count, move.unit);
    case "lines":
      return game.play(move.lines);
    case "answer":
      return game.answer(move.value);
    case "choose":
      return game.choose(move.position);
    case "roll":
      return game.roll();
    case "cancel":
      game.cancel();
      return undefined;
  }
}
