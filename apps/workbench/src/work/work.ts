// A piece of work: one scenario, and the rulesets beside it, as they would lie in a folder.

import type { Bundled } from "harm-wasm";

import { fold, used, withUsed } from "./use-line.ts";

export interface Text {
  name: string;
  text: string;
}

export interface Work {
  scenario: Text;
  rulesets: Text[];
}

/** The most characters in all of a work's texts. */
export const MOST_TEXT = 1_000_000;

const EXTENDS = /^([^/\n]*?\bextends[ \t]*:[ \t]*")([^"\n]*)"/im;

export function baseName(path: string): string {
  return path.slice(
    Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1,
  );
}

/** A work has no folders, so a path means the file of its last part. */
export function fileAt(work: Work, path: string): Text | undefined {
  return work.rulesets.find((file) => file.name === baseName(path));
}

/** The editor keeps one kind of line ending, and no byte-order mark. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Makes sure that something from a link or from storage is a work. */
export function asWork(json: unknown): Work {
  const { scenario, rulesets } = Object(json) as Record<string, unknown>;
  if (!Array.isArray(rulesets) || rulesets.length > 100)
    throw new TypeError("not a work");
  return { scenario: asText(scenario), rulesets: rulesets.map(asText) };
}

function asText(json: unknown): Text {
  const { name, text } = Object(json) as Record<string, unknown>;
  if (
    typeof name !== "string" ||
    typeof text !== "string" ||
    !/^[^/\\]{1,255}$/.test(name)
  ) {
    throw new TypeError("not a file");
  }
  return { name, text: plainText(text) };
}

/** The ruleset that the scenario uses, then the one that it extends, and so on. */
export function chain(work: Work, systems: Bundled[]): Text[] {
  const files: Text[] = [];
  for (let target = used(work.scenario.text); target !== undefined;) {
    const key = fold(target);
    const system = systems.find(({ name }) => name === key);
    const file: Text | undefined = system
      ? { name: system.file, text: system.text }
      : fileAt(work, target);
    if (!file || files.some(({ name }) => name === file.name)) break;
    files.push(file);
    target = EXTENDS.exec(file.text)?.[2];
  }
  return files;
}

export function withScenario(work: Work, text: string): Work {
  return { ...work, scenario: { ...work.scenario, text } };
}

/** Adds a ruleset, or replaces the one of its name. */
export function withRuleset(work: Work, file: Text): Work {
  const rulesets = work.rulesets.map((own) =>
    own.name === file.name ? file : own,
  );
  return {
    ...work,
    rulesets: rulesets.includes(file) ? rulesets : [...rulesets, file],
  };
}

/** Puts an edited copy of a bundled ruleset in its place, so that the command line would play the edit too. */
export function withCopy(
  work: Work,
  system: Bundled,
  text: string,
  systems: Bundled[],
): [Work, string] {
  let name = `${system.name}.ron`;
  for (let count = 2; fileAt(work, name); count++)
    name = `${system.name}-${count}.ron`;
  const files = chain(work, systems);
  const user = files[files.findIndex((file) => file.name === system.file) - 1];
  const pointed = user
    ? withRuleset(work, {
        ...user,
        text: user.text.replace(EXTENDS, `$1${name}"`),
      })
    : withScenario(work, withUsed(work.scenario.text, name));
  return [withRuleset(pointed, { name, text }), name];
}
