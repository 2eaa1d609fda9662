// All that belongs to one piece of work: its texts, its name, and what has been done with them.
// The browser's storage and links hold these as JSON, so their fields' names are fixed.

import type { Report, Solving, Step } from "harm-wasm";

import type { Work } from "./work.ts";

/** How choices are made. With no goal, each takes its first option. */
export type Strategy = Pick<Solving, "minimize" | "maximize" | "gm">;

/** Odds that were pinned, to compare later ones with. */
export type Baseline = Report & { strategy?: Strategy; caseName?: string };

/** Something that was done in a game. */
export interface Turn {
  /** The save from before it, which undo goes back to. */
  before: string;
  steps: Step[];
}

export interface Progress {
  /** Until the first move there is none, and each edit starts a game with the scenario's characters. */
  save?: string;
  turns: Turn[];
  /** The scenario's lines that made the characters, as they were at the first move. */
  cast?: string;
  /** Whether earlier turns have been let go. */
  isShortened?: boolean;
}

/** All that the odds rest on, and so all that a link holds. */
export interface Task {
  work: Work;
  strategy: Strategy;
  /** Which of the scenario's cases, if it has any. With none of this name, it is the first. */
  caseName: string;
}

/** What goes with the texts. An example can have these too, and stay an example. */
export interface Belongings extends Omit<Task, "work"> {
  game: Progress;
  rollsOwnDice: boolean;
  baseline: Baseline | undefined;
}

export interface Project extends Task, Belongings {
  title: string;
  isInBin: boolean;
}

export const NO_BELONGINGS: Belongings = {
  strategy: {},
  caseName: "",
  game: { turns: [] },
  rollsOwnDice: false,
  baseline: undefined,
};

export function newProject(title: string, task: Pick<Task, "work">): Project {
  return { ...NO_BELONGINGS, ...task, title, isInBin: false };
}

export function goalOf({ minimize, maximize }: Strategy): string | undefined {
  return minimize ?? maximize;
}
