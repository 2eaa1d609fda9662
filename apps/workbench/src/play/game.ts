// The game that is being played. It goes on under the rules as they are edited, and in any tab.

import { computed, signal } from "@preact/signals";
import type { Problem, Step } from "harm-wasm";

import type { GameView, Move, MoveRequest } from "../engine/move.ts";
import { JobRunner } from "../engine/runner.ts";
import { formatCount } from "../format.ts";
import { change, openCount, opened, task } from "../work/open-work.ts";
import type { Progress } from "../work/project.ts";

// A longer log could fill the storage that the texts need.
const MAX_TURNS = 50;
const MAX_STEPS = 300;

export const progress = computed(() => opened.value.game);
export const gameView = signal<GameView | undefined>(undefined);

/** What came of the latest move, if not a turn or a question. It is a new object each time. */
export const setback = signal<
  { refusal?: string; problems?: Problem[] } | undefined
>(undefined);

/** Why there is no game to show. */
export const openingProblems = signal<Problem[]>([]);

const runner = new JobRunner();
let queue: Promise<unknown> = Promise.resolve();
let isRefreshQueued = false;

openCount.subscribe(() => {
  gameView.value = undefined;
  setback.value = undefined;
  openingProblems.value = [];
});

/** Says whether the rules took it. */
export function makeMove(move: Move): Promise<boolean> {
  return enqueue(() => {
    // The first move is made in the new game that is on show, since its characters may have been rolled.
    const save = progress.peek().save ?? gameView.peek()?.save;
    return save === undefined ? Promise.resolve(false) : play({ save }, move);
  });
}

/** Looks at the game again, as it is now stored and under the rules as they now are. */
export function refreshGame(): void {
  if (isRefreshQueued) return;
  isRefreshQueued = true;
  void enqueue(async () => {
    isRefreshQueued = false;
    const { save } = progress.peek();
    const result = await run(save === undefined ? "scenario" : { save });
    if (!result) return;
    gameView.value = result.value;
    openingProblems.value = result.failure?.problems ?? [];
  });
}

/** Takes back the waiting question, or else the latest turn. */
export function undo(): void {
  void enqueue(async () => {
    const earlier = progress.peek();
    const latest = gameView.peek()?.question ? undefined : earlier.turns.at(-1);
    const save = latest?.before ?? earlier.save;
    if (save === undefined) return;
    const turns = latest ? earlier.turns.slice(0, -1) : earlier.turns;
    // A turn that an answer finished goes back to its question, so that is cancelled too.
    const result = await run({ save }, { kind: "cancel" });
    if (!result || progress.peek() !== earlier) return;
    setback.value = undefined;
    gameView.value = result.value;
    change({ game: { ...earlier, save: result.value?.save ?? save, turns } });
  });
}

/** It is a turn like any other, so undo brings the old game back. */
export function startNewGame(): void {
  void enqueue(() => {
    setback.value = undefined;
    const earlier = progress.peek();
    if (earlier.save === undefined) refreshGame();
    else {
      change({
        game: {
          ...withTurn(earlier, earlier.save, [NEW_GAME]),
          save: undefined,
        },
      });
    }
    return Promise.resolve();
  });
}

/** For when the scenario's characters cannot be made. */
export function startWithOneCharacter(): void {
  void enqueue(async () => {
    const result = await run("nobody", {
      kind: "addCharacter",
      name: "",
      values: {},
    });
    if (result?.value) {
      change({ game: { ...progress.peek(), save: result.value.save } });
    }
  });
}

const NEW_GAME: Step = {
  kind: "reset",
  text: "new game (Undo brings back the last one)",
};

/** Moves wait for one another, since each starts from the save that the last one left. */
function enqueue<T>(action: () => Promise<T>): Promise<T> {
  const done = queue.then(action);
  queue = done;
  return done;
}

/** Gives `undefined` if other work has been opened meanwhile. */
async function run(from: MoveRequest["from"], move?: Move) {
  const opening = openCount.peek();
  const askRolls = opened.peek().rollsOwnDice;
  const result = await runner.run("play", task.peek(), {
    from,
    askRolls,
    move,
  });
  return openCount.peek() === opening ? result : undefined;
}

async function play(from: { save: string }, move: Move): Promise<boolean> {
  const earlier = progress.peek();
  const result = await run(from, move);
  if (!result) return false;
  if (progress.peek() !== earlier) {
    setback.value = {
      refusal:
        "Another tab made a move at the same moment, so this one was not made.",
    };
    return false;
  }
  if (result.failure) {
    setback.value = { problems: result.failure.problems };
    return false;
  }

  const { outcome, save } = result.value;
  const cast = earlier.save === undefined ? result.value.cast : earlier.cast;
  if (outcome?.status === "refused") {
    setback.value = { refusal: outcome.reason };
    return false;
  }
  setback.value = undefined;
  gameView.value = result.value;
  const logged =
    outcome?.status === "done"
      ? withTurn(earlier, from.save, outcome.trace)
      : earlier;
  change({ game: { ...logged, save, cast } });
  return true;
}

function withTurn(earlier: Progress, before: string, trace: Step[]): Progress {
  const steps = trace.slice(0, MAX_STEPS);
  if (trace.length > MAX_STEPS) {
    const rest = formatCount(trace.length - MAX_STEPS, "more step");
    steps.push({ kind: "note", text: `The log has no room for ${rest}.` });
  }
  const turns = [...earlier.turns, { before, steps }];
  return {
    ...earlier,
    turns: turns.slice(-MAX_TURNS),
    isShortened: earlier.isShortened === true || turns.length > MAX_TURNS,
  };
}
