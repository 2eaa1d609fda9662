// Asking for odds, and the report that comes back.

import type { Problem } from "./problems.js";
import type { Seed } from "./values.js";

/** How far solving or sampling has come. */
export interface Progress {
  /** How many states solving has found. */
  states: number;
  /** How many trials sampling has played. */
  trials: number;
  /** From 0 to 1, the share of the trials that are done, or of the work limit that is used. */
  spent: number;
  /** How many scenarios a sweep or the like compares. The rest is then about one of them. */
  points?: number;
  /** How many of those are done, if any are. */
  points_done?: number;
}

/** What may end the working out of exact odds early. */
export interface Bounded {
  /** Give up past this much memory; 2,000 by default. */
  memory_mb?: number;
  /** Give up past this many billion steps; by default, 1 for each 125 of `memory_mb`. */
  work?: number;
  /** Is called many times a second. To cancel, throw: the call then throws the same. */
  watch?: (progress: Progress) => void;
}

/** How exact odds are worked out. */
export interface Solving extends Bounded {
  /** Make the player's choices so that this measure's mean is least. */
  minimize?: string;
  maximize?: string;
  gm?: "first" | "kind" | "harsh";
  /** How many rounds of a loop are reported one by one; 100 by default. */
  horizon?: number;
  /** Sample this many plays, in place of solving exactly. With `or_sample`, only if it must. */
  trials?: number;
  /** Sample whatever proves too large to solve exactly. */
  or_sample?: boolean;
  /** The seed of that sample; 0 by default. */
  seed?: Seed;
}

/** How odds are sampled. */
export interface Sampling {
  trials?: number;
  seed?: Seed;
  horizon?: number;
  /** Is called after each thousand or so trials. To cancel, throw: the call then throws the same. */
  watch?: (progress: Progress) => void;
}

/** The odds of one of a scenario's `measure` lines. */
export interface Measure {
  /** For true or false, the chance that play ends with it true. For a duration, seconds. A number has none if play may never end. */
  mean: number | null;
  /** If play may never end and yet sometimes does, a number's mean among the plays that end. */
  mean_if_ends?: number;
  ci95?: [low: number, high: number];
  /** For `rounds` of a loop with no count, the chance that is not in `distribution`. */
  beyond?: number;
  /** If it has a `given`, the chance of that. Its other figures are among those plays. */
  given?: number;
  /** A number's standard deviation, if it has a mean. */
  sd?: number | null;
  median?: number | null;
  /** For `"5"`, `"10"`, `"25"`, `"50"`, `"75"`, `"90"` and `"95"`, the least value with that much chance at or below it. */
  percentiles?: Record<string, number | null>;
  /** With `each round`, its mean after 0, 1, 2… passes of the last loop. */
  by_round?: (number | null)[];
  given_by_round?: number[];
  ci95_by_round?: ([low: number, high: number] | null)[];
  distribution: Record<string, number>;
  /** From `dice`: for each value, the chance of that or more, and of that or less. */
  at_least?: Record<string, number>;
  at_most?: Record<string, number>;
}

/** A scenario's odds. */
export interface Report {
  method: "exact" | "sampled";
  measures: Record<string, Measure>;
  /** The chance that the last loop's `until` has stopped it after 0, 1, 2… rounds. */
  ended_by_round?: number[];
  never_ends?: number;
  /** At most this much chance lies past where an exploding die or a counter was cut off. */
  remainder?: number;
  trials?: number;
  seed?: number;
  /** Why it could not be solved exactly, if that was tried before it was sampled. */
  too_large?: string;
  best_play?: string[];
  /** The mean that best play aims at, when just those lines are followed. */
  mean_by_advice?: number;
  missed_targets?: Problem[];
}
