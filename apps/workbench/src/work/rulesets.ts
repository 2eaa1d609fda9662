// How a work's files lead to one another, by `use` and by `extends`, and edits that keep them doing so.

import type { Bundled, Place } from "harm-wasm";

import { foldName, withUsedRuleset } from "./use-line.ts";
import {
  type TextFile,
  type Work,
  baseName,
  findRuleset,
  withEachFile,
  withRuleset,
  withScenarioText,
} from "./work.ts";

/** Where one file names a ruleset. */
export interface Reference {
  /** The file as it was when this was found. */
  from: TextFile;
  at: Place;
  /** A bundled name or a path, without its quotes. */
  target: string;
}

/** What harm finds of that, even while the files do not load. */
export interface Survey {
  /** Those in the work's own files. */
  references: Reference[];
  /** The name of the ruleset that the scenario uses, then of the one that it extends, and so on. */
  chain: string[];
  /** Whether the last of those names a file that is not there. */
  isCutShort: boolean;
}

/** A bundled ruleset goes by the name that locations call it. */
export function resolveTarget(
  target: string,
  work: Work,
  systems: Bundled[],
): TextFile | undefined {
  const system = systems.find(
    ({ name, file }) => name === foldName(target) || file === target,
  );
  if (system) return { name: system.file, text: system.text };
  return findRuleset(work, target);
}

/** `stem.ron`, or with a number if the work has that already. */
export function unusedRulesetName(work: Work, stem: string): string {
  let name = `${stem}.ron`;
  for (let count = 2; findRuleset(work, name); count++) {
    name = `${stem}-${count}.ron`;
  }
  return name;
}

/** Puts a copy in a bundled ruleset's place, so that the command line would play the copy too. */
export function withCopyOfSystem(
  work: Work,
  system: Bundled,
  copy: TextFile,
  references: Reference[],
): Work {
  const toSystem = references.filter(
    ({ target }) => foldName(target) === system.name,
  );
  return withRuleset(withTarget(work, toSystem, copy.name), copy);
}

export function withFileRenamed(
  work: Work,
  oldName: string,
  name: string,
  references: Reference[],
): Work {
  const toFile = references.filter(
    ({ target }) => baseName(target) === oldName,
  );
  return withEachFile(withTarget(work, toFile, name), (file) =>
    file.name === oldName ? { ...file, name } : file,
  );
}

/** Points these references at a file. One in a text that has since changed is left. */
function withTarget(
  work: Work,
  references: Reference[],
  fileName: string,
): Work {
  return withEachFile(work, (file) => {
    const { name, text } = file;
    const reference = references.find(
      ({ from }) => from.name === name && from.text === text,
    );
    if (!reference) return file;
    const [start, end] = reference.at.utf16;
    return {
      name,
      text: `${text.slice(0, start)}"${fileName}"${text.slice(end)}`,
    };
  });
}

/** Points the scenario's `use` line at a file, or gives it one. */
export function withScenarioUsing(work: Work, fileName: string): Work {
  return withScenarioText(work, withUsedRuleset(work.scenario.text, fileName));
}
