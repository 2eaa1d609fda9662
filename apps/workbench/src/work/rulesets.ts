// Which rulesets a scenario leads to, by `use` and then by `extends`. It goes by the text alone, so
// it works while the files do not load.

import type { Bundled } from "harm-wasm";

import { foldName, usedRuleset, withUsedRuleset } from "./use-line.ts";
import {
  type TextFile,
  type Work,
  findRuleset,
  withRuleset,
  withScenarioText,
} from "./work.ts";

/** An `extends` field that is not in a comment, from the start of its line. */
const EXTENDS =
  /^(?<start>[^/\n]*?\bextends[ \t]*:[ \t]*")(?<target>[^"\n]*)"/im;

/** The ruleset that the scenario uses, then the one that it extends, and so on. */
export function rulesetChain(work: Work, systems: Bundled[]): TextFile[] {
  const chain: TextFile[] = [];
  let target = usedRuleset(work.scenario.text);
  while (target !== undefined) {
    const file = resolve(target, work, systems);
    if (!file) break;
    const isCircular = chain.some(({ name }) => name === file.name);
    if (isCircular) break;
    chain.push(file);
    target = EXTENDS.exec(file.text)?.groups?.target;
  }
  return chain;
}

function resolve(
  target: string,
  work: Work,
  systems: Bundled[],
): TextFile | undefined {
  const system = systems.find(({ name }) => name === foldName(target));
  if (system) return { name: system.file, text: system.text };
  return findRuleset(work, target);
}

/** A name for a copy of a bundled ruleset, which no file of the work has. */
export function nameForCopy(work: Work, system: Bundled): string {
  let name = `${system.name}.ron`;
  for (let count = 2; findRuleset(work, name); count++) {
    name = `${system.name}-${count}.ron`;
  }
  return name;
}

/** Puts a copy in a bundled ruleset's place, so that the command line would play the copy too. */
export function withCopyOfSystem(
  work: Work,
  system: Bundled,
  copy: TextFile,
  systems: Bundled[],
): Work {
  const chain = rulesetChain(work, systems);
  const position = chain.findIndex((file) => file.name === system.file);
  const extender = chain[position - 1];
  if (extender) {
    const text = extender.text.replace(EXTENDS, `$<start>${copy.name}"`);
    return withRuleset(withRuleset(work, { ...extender, text }), copy);
  }
  return withRuleset(withScenarioUsing(work, copy.name), copy);
}

/** Points the scenario's `use` line at a file. */
export function withScenarioUsing(work: Work, fileName: string): Work {
  return withScenarioText(work, withUsedRuleset(work.scenario.text, fileName));
}
