// A failure of harm's, as a JavaScript error.

import type { Failure, Problem } from "./types/index.js";

/** What every call throws when it has no answer. Nothing has changed. */
export class HarmError extends Error implements Failure {
  override readonly name = "HarmError";
  readonly kind: Failure["kind"];
  readonly problems: Problem[];
  readonly missing_files: string[];

  constructor(failure: Failure) {
    super(failure.message);
    this.kind = failure.kind;
    this.problems = failure.problems;
    this.missing_files = failure.missing_files;
  }
}
