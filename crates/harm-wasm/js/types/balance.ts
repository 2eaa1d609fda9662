// Balancing and testing a ruleset: sweeps, diffs, tests and coverage.

import type { Loading, OfScenario, Source } from "./loading.js";
import type { Bounded, Report, Solving } from "./odds.js";
import type { Step } from "./play.js";
import type { Location, Problem } from "./problems.js";
import type { Named, Value } from "./values.js";

/** A setting, a stat or the name on a `characters` line, and the values to try for it. */
export interface Axis {
  name: string;
  /** Up to 200 values, or a string as `harm sweep` takes it: `"1..4"`, `"none,light"`. */
  values: Value[] | string;
}

export interface SweepRequest extends OfScenario, Solving {
  /** One or two, or for `tune` up to six. */
  axes: Axis[];
}

/** The odds with one value from each axis. */
export interface SweepPoint extends Report {
  values: Named;
}

export interface Sweep {
  /** One for each combination of values. The last axis moves fastest. */
  points: SweepPoint[];
}

export interface DiffRequest extends Omit<OfScenario, "ruleset">, Solving {
  /** A bundled name, a path or a text, as for `ruleset`. */
  before: string | Source;
  after: string | Source;
}

/** One place where two rulesets differ. */
export interface Difference {
  /** The sections, names and fields that lead to it, such as `settings`, `size`, `default`. */
  path: string[];
  /** What each ruleset says there, on one line, if anything. */
  before: string | null;
  after: string | null;
}

/** One scenario's odds under two rulesets. */
export interface Diff {
  before: Report;
  after: Report;
  rules: Difference[];
}

export type SnapshotRequest = OfScenario & Bounded;

export interface TestRequest extends SnapshotRequest {
  /** The text of the stored snapshot, if there is one. */
  snapshot?: string;
}

/** A mean or a chance, stored and now. Each is to six decimals, and a chance is in percent. */
export interface FigureChange {
  /** What a snapshot calls it, such as `mean rounds` or `dead = true`. */
  label: string;
  kind:
    | "mean"
    | "chance_of_true"
    | "chance_of_false"
    | "chance_of_value"
    | "chance_of_no_end";
  /** `null` for a mean that this side lacks. */
  before: number | null;
  after: number | null;
  /** Whether the two differ by more than rounding can account for. */
  moved: boolean;
}

/** One reason that a test did not pass. A later release may add kinds. */
export type TestFailure = { problems: Problem[] } & (
  | {
      /** An `expect` or a `refused` did not hold, or a line could not be played. */
      kind: "play";
      /** What happened just before a failed check. It may be empty. */
      steps: Step[];
    }
  | { kind: "too_large" | "target" }
  | { kind: "snapshot"; mismatch: "missing" | "play" }
  | { kind: "snapshot"; mismatch: "odds"; changes: FigureChange[] }
);

/** What `test` found. */
export interface Verdict {
  passed: boolean;
  failures: TestFailure[];
  /** Its snapshot now, if it has a `snapshot` line and could be played. To accept a change, store this. */
  snapshot: string | null;
  /** Signs that it may have passed for the wrong reason, such as an answer that was never needed. */
  warnings?: Problem[];
}

/** It takes `scenario` or `scenarios`, and not both. */
export type CoverageRequest = Loading &
  Bounded &
  (
    | { scenario: string | Source; scenarios?: never }
    | { scenarios: (string | Source)[]; scenario?: never }
  );

/** Something in a ruleset that play can reach. */
export interface CoveredPart {
  /** Such as `rule`, `window`, `event` or `option`. */
  kind: string;
  name: string;
  at: Location;
  reached: boolean;
}

/** What some scenarios reach by any roll of the dice. */
export interface Coverage {
  /** Each ruleset's parts, in the order written. */
  files: { file: string; parts: CoveredPart[] }[];
  /** The scenarios that have too many ways to follow them all, and so may reach more. */
  sampled: string[];
}
