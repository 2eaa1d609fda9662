// The repository's examples, which are built into the page.

import type { Bundled } from "harm-wasm";

import { asTitle } from "../format.ts";
import { type TextFile, type Work, baseName, namedBy } from "./work.ts";

export interface Example {
  /** Its scenario's path under `examples/`. */
  id: string;
  title: string;
  work: Work;
  /** Its heading in the Open menu. */
  group: string;
}

/** What a first visit shows. */
export const DEFAULT_EXAMPLE_ID = "kodranni.harm";

const IMPORTED_TEXTS = import.meta.glob<string>(
  ["../../../../examples/**/*.{harm,ron}", "!**/{embedding,node_modules}/**"],
  {
    query: "?raw",
    import: "default",
    eager: true,
  },
);

/** Each text, by its path under `examples/`. */
const TEXTS = new Map(
  Object.entries(IMPORTED_TEXTS).map(([path, text]) => [
    path.replace(/^.*?examples\//, ""),
    text,
  ]),
);

/** One example for each bundled system, and then every other scenario. */
export function listExamples(systems: Bundled[]): Example[] {
  const examples = systems.map(systemExample);
  for (const [path, text] of TEXTS) {
    const isListed = examples.some(({ id }) => id === path);
    if (path.endsWith(".harm") && !isListed) {
      examples.push(scenarioExample(path, text));
    }
  }
  return examples;
}

function systemExample(system: Bundled): Example {
  const name = `${system.name}.harm`;
  const text = TEXTS.get(name) ?? `use ${system.name}\n`;
  return {
    id: name,
    group: "Bundled systems",
    title: system.title,
    work: { scenario: { name, text }, rulesets: [] },
  };
}

/** It takes only those of its folder's rulesets that it leads to. */
function scenarioExample(path: string, text: string): Example {
  const folder = folderOf(path);
  const scenario = { name: baseName(path), text };
  const rulesets = namedBy(scenario, filesIn(folder));
  return {
    id: path,
    group: titleOf(folder) || "Examples",
    title: titleOf(scenario.name),
    work: { scenario, rulesets },
  };
}

function filesIn(folder: string): TextFile[] {
  return [...TEXTS]
    .filter(([path]) => folderOf(path) === folder)
    .map(([path, text]) => ({ name: baseName(path), text }));
}

function folderOf(path: string): string {
  return path.slice(0, -baseName(path).length);
}

/** `house-rules/` becomes "House rules", and `brink-odds.harm` becomes "Brink odds". */
function titleOf(name: string): string {
  return asTitle(name.replace(/\.harm$|\/$/, "").replaceAll("-", " "));
}
