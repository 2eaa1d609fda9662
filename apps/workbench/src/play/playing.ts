// The game at the table. It goes on under the rules as they are edited.

import { signal } from "@preact/signals";
import type { Problem, Step } from "harm-wasm";

import { Lane } from "../engine/lane.ts";
import type { Move, Seated } from "../engine/table.ts";
import { besideWork } from "../work/beside.ts";
import { openings, work } from "../work/desk.ts";

const MOST_TURNS = 100;

/** Something that was done, and the game before it. */
export interface Turn {
  before: string;
  steps: Step[];
}

/** Until there is a `save`, each edit deals a new game, so that it has the scenario's characters. */
export const game = besideWork<{ save?: string; turns: Turn[] }>(
  "game",
  { turns: [] },
  ({ save, turns }) => ({
    save,
    // A long log could fill the storage that the texts need.
    turns: turns
      .slice(-30)
      .map((turn) => ({ ...turn, steps: turn.steps.slice(0, 100) })),
  }),
);
export const seated = signal<Seated | undefined>(undefined);
export const ownDice = besideWork("own-dice", false);
export const refusal = signal<string | undefined>(undefined);
export const problems = signal<Problem[]>([]);

const lane = new Lane(8);
let queue: Promise<unknown> = Promise.resolve();

/** Moves wait for one another, since each starts from the save that the last one left. */
function inTurn<T>(action: () => Promise<T>): Promise<T> {
  const done = queue.then(action);
  queue = done;
  return done;
}

async function sit(move?: Move): Promise<boolean> {
  const [now, opening] = [game.peek(), openings.peek()];
  const save = now.save ?? (move && seated.peek()?.save);
  const result = await lane.run("sit", work.peek(), save, ownDice.peek(), move);
  if (!result || opening !== openings.peek()) return false;
  const outcome = result.value?.outcome;
  refusal.value = outcome?.status === "refused" ? outcome.reason : undefined;
  problems.value = result.trouble?.problems ?? result.value?.misfits ?? [];
  if (!result.value) return false;
  seated.value = result.value;
  if (move && save) {
    const turns =
      outcome?.status === "done"
        ? [...now.turns, { before: save, steps: outcome.trace }]
        : now.turns;
    game.value = { save: result.value.save, turns: turns.slice(-MOST_TURNS) };
  }
  return outcome?.status !== "refused";
}

/** Says whether the rules took it. */
export function make(move: Move): Promise<boolean> {
  return inTurn(() => sit(move));
}

let isRefreshing = false;

export function refresh(): void {
  if (isRefreshing) return;
  isRefreshing = true;
  void inTurn(() => {
    isRefreshing = false;
    return sit();
  });
}

export function undo(): void {
  void inTurn(async () => {
    const { turns } = game.peek();
    const last = turns.at(-1);
    if (seated.peek()?.question || !last) return sit({ kind: "cancel" });
    game.value = { save: last.before, turns: turns.slice(0, -1) };
    // The turn may have been finished by an answer, and its question goes too.
    return sit({ kind: "cancel" });
  });
}

export function newGame(): void {
  void inTurn(() => {
    game.value = { turns: [] };
    return sit();
  });
}

openings.subscribe(() => {
  seated.value = refusal.value = undefined;
  problems.value = [];
});
