// All that is wrong with the texts: what the checker finds, and what only playing them does, such as a
// refusal, a failed `expect` or a missed `target`. The underlines and the list under them both show this.

import { computed } from "@preact/signals";
import type { Problem } from "harm-wasm";

import { solved, solvingProblems } from "../odds/solving.ts";
import { task, work } from "../work/open-work.ts";
import { checked } from "./checking.ts";

export interface Verdict {
  problems: Problem[];
  /** Whether they are of the texts as they now are, and nothing more is to come. */
  isFinal: boolean;
}

export const verdict = computed<Verdict>(() => {
  const found = checked.value?.problems ?? [];
  const isChecked = checked.value?.work === work.value;
  // Solving would only meet the same errors again.
  if (found.some(({ severity }) => severity === "error")) {
    return { problems: found, isFinal: isChecked };
  }
  const isSolved = solved.value?.task === task.value;
  return {
    problems: [...found, ...solvingProblems.value],
    isFinal: isChecked && isSolved,
  };
});
