// One move of play. The game lives in its save, and is opened afresh for each move. That is how it
// follows edits to the rules, and how undo works.

import {
  Game,
  type HarmError,
  type Named,
  type Outcome,
  type Outline,
  type Problem,
  type Question,
  type Sheet,
  type Step,
  type Value,
  cast,
} from "harm-wasm";

import type { Task } from "../work/project.ts";
import { foldName } from "../work/use-line.ts";
import { orError, rulesOf, scenarioOf } from "./requests.ts";

export interface Newcomer {
  name: string;
  values: Named;
  /** It is made if there is none of that name. */
  side?: { name: string; isGms: boolean };
}

export type Move =
  | ({ kind: "addCharacter" } & Newcomer)
  | { kind: "removeCharacter"; name: string }
  | { kind: "event"; character: string; event: string; values: Named }
  | { kind: "wait"; length: string }
  | { kind: "waitStoryTime"; count: number; unit: string }
  | { kind: "lines"; lines: string }
  | { kind: "answer"; value: Value }
  | { kind: "choose"; position: number }
  | { kind: "roll" }
  | { kind: "cancel" };

export interface MoveRequest {
  /** A save; or a new game, with the scenario's characters or with nobody. */
  from: { save: string } | "scenario" | "nobody";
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
  /** The scenario's lines that make its characters, if it loads. */
  cast: string | undefined;
  outline: Outline;
  question: Question | null;
  characters: CharacterView[];
  /** The shared things, if the ruleset has any. */
  shared: Sheet | null;
}

export function play(
  task: Task,
  { from, askRolls, move }: MoveRequest,
): GameView {
  const lines = orError(() => cast(scenarioOf(task)));
  const game = openGame(task, from, lines);
  try {
    game.setOptions({ ask_rolls: askRolls });
    const outcome = move && applyMove(game, move);
    return {
      outcome,
      save: game.save(),
      misfits: game.misfits(),
      cast: typeof lines === "string" ? lines : undefined,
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

/** `lines` are the scenario's cast, or why it has none. Only a new game with its characters needs them. */
function openGame(
  task: Task,
  from: MoveRequest["from"],
  lines: string | HarmError,
): Game {
  if (from === "nobody") return new Game(rulesOf(task));
  if (from !== "scenario") return new Game({ ...rulesOf(task), ...from });

  const game = new Game(rulesOf(task));
  if (typeof lines !== "string") throw lines;
  if (lines) game.play(lines);
  else game.addCharacter();
  return game;
}

function applyMove(game: Game, move: Move): Outcome | undefined {
  switch (move.kind) {
    case "addCharacter":
      return addCharacter(game, move);
    case "removeCharacter":
      game.character(move.name).remove();
      return done({
        kind: "leave",
        name: move.name,
        text: `leave ${move.name}`,
      });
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

function addCharacter(game: Game, { name, values, side }: Newcomer): Outcome {
  const isKnown = (own: { name: string }) =>
    foldName(own.name) === foldName(side?.name ?? "");
  if (side && !game.sides().some(isKnown)) {
    game.addSide(side.name, side.isGms ? "gm" : "players");
  }
  const character = game.addCharacter(name, values, side?.name);
  return done({
    kind: "character",
    values,
    text: `character ${character.name}`,
  });
}

/** The engine gives no outcome for someone's joining or leaving, and the log and undo need one. */
function done(step: Step): Outcome {
  return { status: "done", results: {}, lines: [], trace: [step] };
}
