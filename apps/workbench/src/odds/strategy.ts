// How the choices behind some odds were made.

import { useMemo } from "preact/hooks";

import type { Odds } from "../engine/solving.ts";
import { task } from "../work/open-work.ts";
import { type Strategy, type Task, goalOf } from "../work/project.ts";

const GMS = {
  first: "",
  kind: ", with a kind GM",
  harsh: ", against a harsh GM",
};

/** Such as "under best play for the least `dead`". */
export function describeStrategy(strategy: Strategy): string {
  const goal = goalOf(strategy);
  if (goal === undefined) return "with each choice taking its first option";
  const extreme = strategy.minimize === undefined ? "most" : "least";
  return `under best play for the ${extreme} \`${goal}\`${GMS[strategy.gm ?? "first"]}`;
}

/** The open task with the strategy that these odds follow, so that a further answer agrees with them. */
export function useTaskOf(odds: Odds | undefined): Task {
  const open = task.value;
  const strategy = odds?.strategy ?? {};
  return useMemo(
    () => ({ ...open, strategy }),
    [open, JSON.stringify(strategy)],
  );
}
