// The jobs that read the texts: what is wrong in them, how they lead to one another, and an editor's help.

import * as harm from "harm-wasm";

import {
  type Reference,
  type Survey,
  resolveTarget,
} from "../work/rulesets.ts";
import { unquoted, useLineWithoutSettings } from "../work/use-line.ts";
import { type TextFile, type Work, ownFiles } from "../work/work.ts";
import {
  caseNames,
  edited,
  orError,
  wholeScenario,
  withText,
} from "./requests.ts";

export interface CheckResult extends Survey {
  problems: harm.Problem[];
  /** Without the scenario's settings. There is none if the ruleset does not load. */
  outline: harm.Outline | undefined;
  cases: string[];
}

let systems: harm.Bundled[] | undefined;

/** By each file's name. Most are the same from one keystroke to the next. */
const lastReferences = new Map<
  string,
  { text: string; found: Reference | undefined }
>();

export function bundled(): harm.Bundled[] {
  return (systems ??= harm.bundled());
}

/** `shownName` is the ruleset on show, which is checked even if the scenario does not lead to it. */
export function check(work: Work, shownName: string | undefined): CheckResult {
  const surveyed = survey(work);
  const request = wholeScenario(work);
  const { problems } = harm.check(request);

  const shown = work.rulesets.find(({ name }) => name === shownName);
  if (shown && !surveyed.chain.includes(shown.name)) {
    problems.push(
      ...harm.check({ ruleset: shown.name, read: request.read }).problems,
    );
  }

  const rules = withText(work, useLineWithoutSettings(work.scenario.text));
  const outline = orError(() => harm.outline(rules));
  return {
    ...surveyed,
    problems,
    outline: outline instanceof harm.HarmError ? undefined : outline,
    cases: caseNames(work),
  };
}

export function survey(work: Work): Survey {
  const references = ownFiles(work).flatMap((file) => referenceIn(file) ?? []);
  const chain: string[] = [];
  let reference = referenceIn(work.scenario);
  while (reference) {
    const file = resolveTarget(reference.target, work, bundled());
    if (!file || chain.includes(file.name)) {
      return { references, chain, isCutShort: !file };
    }
    chain.push(file.name);
    reference = referenceIn(file);
  }
  return { references, chain, isCutShort: false };
}

function referenceIn(file: TextFile): Reference | undefined {
  const last = lastReferences.get(file.name);
  if (last?.text === file.text) return last.found;

  const at = edited({ scenario: file, rulesets: [] }, file).base();
  const found = at
    ? { from: file, at, target: unquoted(file.text.slice(...at.utf16)) }
    : undefined;
  lastReferences.set(file.name, { text: file.text, found });
  return found;
}

export function completions(
  work: Work,
  file: TextFile,
  cursor: number,
): harm.Completions {
  return edited(work, file).completions(cursor);
}

export function hover(
  work: Work,
  file: TextFile,
  cursor: number,
): harm.Hover | null {
  return edited(work, file).hover(cursor);
}

export function definitions(
  work: Work,
  file: TextFile,
  cursor: number,
): harm.Place[] {
  return edited(work, file).definitions(cursor);
}
