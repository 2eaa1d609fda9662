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
  best_play?: string[];
  missed_targets?: Problem[];
}
