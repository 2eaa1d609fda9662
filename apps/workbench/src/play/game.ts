// The game that is being played. It goes on under the rules as they are edited.

import { signal } from "@preact/signals";
import type { Problem, Step } from "harm-wasm";

import type { GameView, Move } from "../engine/move.ts";
import { JobRunner } from "../engine/runner.ts";
import { openCount, work } from "../work/open-work.ts";
import { perWorkSignal } from "../work/per-work.ts";

const MAX_TURNS = 100;

// Less survives a reload, since a long log could fill the storage that the texts need.
const MAX_STORED_TURNS = 30;
const MAX_STORED_STEPS = 100;

/** Something that was done. */
export interface Turn {
  /** The save from before it, which undo goes back to. */
  before: string;
  steps: Step[];
}

/** The browser's storage holds this as JSON, so its fields' names are fixed. */
interface Progress {
  /** Until the first move there is none, and each edit starts a game with the scenario's characters. */
  save?: string;
  turns: Turn[];
}

export const progress = perWorkSignal<Progress>(
  "game",
  { turns: [] },
  trimForStorage,
);
export const rollsOwnDice = perWorkSignal("own-dice", false);
export const gameView = signal<GameView | undefined>(undefined);

/** Why the rules refused the latest move, if they did. */
export const refusal = signal<string | undefined>(undefined);

/** What was wrong with the latest move, or what in the save no longer fits the rules. */
export const gameProblems = signal<Problem[]>([]);

const runner = new JobRunner();
let queue: Promise<unknown> = Promise.resolve();
let isRefreshQueued = false;

openCount.subscribe(() => {
  gameView.value = undefined;
  refusal.value = undefined;
  gameProblems.value = [];
});

/** Says whether the rules took it. */
export function makeMove(move: Move): Promise<boolean> {
  return enqueue(() => play(move));
}

/** Looks at the game again, under the rules as they now are. */
export function refreshGame(): void {
  if (isRefreshQueued) return;
  isRefreshQueued = true;
  void enqueue(() => {
    isRefreshQueued = false;
    return play();
  });
}

/** Takes back the waiting question, or else the latest turn. */
export function undo(): void {
  void enqueue(() => {
    const { turns } = progress.peek();
    const latest = turns.at(-1);
    if (latest && !gameView.peek()?.question) {
      progress.value = { save: latest.before, turns: turns.slice(0, -1) };
    }
    // A turn that an answer finished goes back to its question, so that is cancelled too.
    return play({ kind: "cancel" });
  });
}

export function startNewGame(): void {
  void enqueue(() => {
    progress.value = { turns: [] };
    return play();
  });
}

/** Moves wait for one another, since each starts from the save that the last one left. */
function enqueue<T>(action: () => Promise<T>): Promise<T> {
  const done = queue.then(action);
  queue = done;
  return done;
}

/** Opens the save, makes the move if there is one, and shows the result. */
async function play(move?: Move): Promise<boolean> {
  const openCountAtStart = openCount.peek();
  const { save: storedSave, turns } = progress.peek();
  // The first move is made in the new game that is on show.
  const save = move ? (storedSave ?? gameView.peek()?.save) : storedSave;

  const result = await runner.run("play", work.peek(), {
    save,
    askRolls: rollsOwnDice.peek(),
    move,
  });
  if (!result || openCount.peek() !== openCountAtStart) return false;
  if (result.failure) {
    refusal.value = undefined;
    gameProblems.value = result.failure.problems;
    return false;
  }

  const view = result.value;
  refusal.value =
    view.outcome?.status === "refused" ? view.outcome.reason : undefined;
  gameProblems.value = view.misfits;
  gameView.value = view;
  if (move && save) recordMove(turns, save, view);
  return view.outcome?.status !== "refused";
}

function recordMove(
  earlier: Turn[],
  saveBefore: string,
  { save, outcome }: GameView,
): void {
  const turns = [...earlier];
  if (outcome?.status === "done") {
    turns.push({ before: saveBefore, steps: outcome.trace });
  }
  progress.value = { save, turns: turns.slice(-MAX_TURNS) };
}

function trimForStorage({ save, turns }: Progress): Progress {
  const trimmed = turns.slice(-MAX_STORED_TURNS).map(({ before, steps }) => ({
    before,
    steps: steps.slice(0, MAX_STORED_STEPS),
  }));
  return { save, turns: trimmed };
}
