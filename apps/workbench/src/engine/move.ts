// One move of play. The game lives in its save, and is opened afresh for each move. That is how it
// follows edits to the rules, and how undo works.

import {
  Game,
  HarmError,
  type Named,
  type OfScenario,
  type Outcome,
  type Outline,
  type Problem,
  type Question,
  type Sheet,
  type Step,
  type Value,
} from "harm-wasm";

import { castLines } from "./cast.ts";

export type Move =
  | { kind: "addCharacter"; name: string; values: Named }
  | { kind: "event"; character: string; event: string; values: Named }
  | { kind: "wait"; length: string }
  | { kind: "waitStoryTime"; count: number; unit: string }
  | { kind: "lines"; lines: string }
  | { kind: "answer"; value: Value }
  | { kind: "choose"; position: number }
  | { kind: "roll" }
  | { kind: "cancel" };

export interface MoveRequest {
  /** With none, a new game is started. */
  save: string | undefined;
  askRolls: boolean;
  /** With none, the game is only looked at. */
  move: Move | undefined;
}

export interface CharacterView {
  sheet: Sheet;
  legalEvents: string[];
}

/** Everything that the Play view draws, as it stands after a move. */
export interface GameView {
  outcome: Outcome | undefined;
  save: string;
  misfits: Problem[];
  outline: Outline;
  question: Question | null;
  characters: CharacterView[];
  /** The shared things, if the ruleset has any. */
  shared: Sheet | null;
}

export function playMove(
  rules: OfScenario,
  scenario: string,
  { save, askRolls, move }: MoveRequest,
): GameView {
  const game =
    save === undefined
      ? newGame(rules, scenario)
      : new Game({ ...rules, save });
  try {
    game.setOptions({ ask_rolls: askRolls });
    const outcome = move && applyMove(game, move);
    return {
      outcome,
      save: game.save(),
      misfits: game.misfits(),
      outline: game.outline(),
      question: game.question(),
      characters: game.characters().map((character) => ({
        sheet: character.sheet(),
        legalEvents: character.legalEvents(),
      })),
      shared: game.shared(),
    };
  } finally {
    game.free();
  }
}

/** Starts with the scenario's characters, or with a plain one if those do not fit the rules. */
function newGame(rules: OfScenario, scenario: string): Game {
  const game = new Game(rules);
  const lines = castLines(scenario);
  try {
    if (lines.length > 0) game.play(lines.join("\n"));
  } catch (thrown) {
    if (!(thrown instanceof HarmError)) throw thrown;
  }
  // Those lines may have stopped at a question.
  game.cancel();
  if (game.characters().length === 0) game.addCharacter();
  return game;
}

function applyMove(game: Game, move: Move): Outcome | undefined {
  switch (move.kind) {
    case "addCharacter":
      return addCharacter(game, move.name, move.values);
    case "event":
      return game.character(move.character).apply(move.event, move.values);
    case "wait":
      return game.wait(move.length);
    case "waitStoryTime":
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

/** The engine gives no outcome for a new character, and the log and undo need one. */
function addCharacter(game: Game, name: string, values: Named): Outcome {
  const character = game.addCharacter(name, values);
  const step: Step = {
    kind: "character",
    values,
    text: `character ${character.name}`,
  };
  return { status: "done", results: {}, lines: [], trace: [step] };
}
