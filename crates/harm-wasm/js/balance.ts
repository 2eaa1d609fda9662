// The calls that balance and test a ruleset. Each solves at least once, and so may take long.

import { call } from "./calls.js";
import type {
  Coverage,
  CoverageRequest,
  Diff,
  DiffRequest,
  SnapshotRequest,
  Sweep,
  SweepRequest,
  TestRequest,
  Verdict,
} from "./types/index.js";

/** A scenario's exact odds for each value of one or two settings or stats, as `harm sweep --json` gives them. */
export function sweep(request: SweepRequest): Sweep {
  return JSON.parse(call("sweep", request)) as Sweep;
}

/** A scenario's exact odds under two rulesets, and where those differ, as `harm diff --json` gives them. */
export function diff(request: DiffRequest): Diff {
  return JSON.parse(call("diff", request)) as Diff;
}

/** Checks one scenario, as `harm test` does. A test that fails is a verdict, and is not thrown. */
export function test(request: TestRequest): Verdict {
  return JSON.parse(call("test", request)) as Verdict;
}

/** The text of a scenario's `.snapshot` file. The scenario needs no `snapshot` line. */
export function snapshot(request: SnapshotRequest): string {
  return JSON.parse(call("snapshot", request)) as string;
}

/** Which parts of their rulesets some scenarios can reach, as `harm test --coverage` lists them. */
export function coverage(request: CoverageRequest): Coverage {
  return JSON.parse(call("coverage", request)) as Coverage;
}
