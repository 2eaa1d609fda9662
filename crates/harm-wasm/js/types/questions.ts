// A designer's further questions: what causes something, what to change, and which number matters.

import type { DiffRequest, SweepPoint, SweepRequest } from "./balance.js";
import type { OfDice, OfScenario } from "./loading.js";
import type { Bounded, Report, Sampling, Solving } from "./odds.js";
import type { Step } from "./play.js";
import type { Value } from "./values.js";

export interface WhyRequest extends OfScenario, Solving {
  /** The name of a true-or-false measure. */
  measure: string;
}

/** The innermost named rule, window, move, choice or event whose step last turned a measure true. */
export interface Cause {
  name: string;
  chance: number;
  ci95?: [low: number, high: number];
}

/** What turns a measure true. The report has just that measure. */
export interface Why extends Report {
  measure: string;
  /** `null` if its `given` never holds. */
  chance: number | null;
  ci95?: [low: number, high: number];
  given?: number;
  /** The largest first. They add up to `chance`. */
  causes: Cause[];
  /** One play that ends with it true. If it has a `chance`, it is the likeliest. */
  way: { chance: number | null; steps: Step[] } | null;
}

/** The points at which all of a scenario's `target` lines hold. */
export interface Tuning {
  targets: { measure: string; low: number; high: number }[];
  tried: number;
  fits: SweepPoint[];
  /** If none fits, the few that come nearest, the nearest first. */
  nearest: SweepPoint[];
  /** The sampled points that more trials might put on either side. */
  in_doubt?: SweepPoint[];
}

export interface LeversRequest extends OfScenario, Solving {
  measure: string;
  /** The settings, stats and counts to move; all by default. */
  names?: string[];
}

/** A lever, one step from where it stands. */
export interface Notch {
  value: Value | null;
  method?: "exact" | "sampled";
  ci95?: [low: number, high: number];
  never_ends?: number;
  mean_if_ends?: number;
  /** Why the scenario cannot be played with that value. */
  problem?: string;
}

/** One setting, stat or count, and the mean one step each way. */
export interface Lever {
  name: string;
  /** `null` if it is rolled, or differs among the characters. */
  value: Value | null;
  /** `null` past an end. */
  down: number | null;
  up: number | null;
  swing: number;
  lower: Notch | null;
  higher: Notch | null;
}

/** The report is that with nothing changed. */
export interface Levers extends Report {
  measure: string;
  mean: number | null;
  /** The largest swing first. */
  levers: Lever[];
  /** The settings and stats that have no next value, such as dice. */
  left_out: string[];
}

/** The forms that `render` can give. */
export type Format = "text" | "csv" | "svg" | "html";

/** The forms that `handout` can give. */
export type HandoutFormat = "markdown" | "html";

/** The request of each call whose answer `render` can show. */
export interface Renderable {
  odds: OfScenario & Solving;
  sim: OfScenario & Sampling;
  dice: OfDice & Bounded;
  why: WhyRequest;
  sweep: SweepRequest;
  tune: SweepRequest;
  levers: LeversRequest;
  /** With `all_rules`, a long list of rules that differ is not summed up. */
  diff: DiffRequest & { all_rules?: boolean };
}
