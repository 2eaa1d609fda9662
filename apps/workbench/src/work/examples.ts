// The project's examples, built into the page.

import type { Bundled } from "harm-wasm";

import { title } from "../words.ts";
import { type Text, type Work, baseName, chain } from "./work.ts";

export interface Example {
  /** Its path under `examples/`. */
  id: string;
  group: string;
  title: string;
  work: Work;
}

export const FIRST_SIGHT = "kodranni.harm";
export const SYSTEMS = "Bundled systems";

const TEXTS = import.meta.glob<string>(
  ["../../../../examples/**/*.{harm,ron}", "!**/{embedding,node_modules}/**"],
  {
    query: "?raw",
    import: "default",
    eager: true,
  },
);

export function examples(systems: Bundled[]): Example[] {
  const files = Object.entries(TEXTS).map(([path, text]) => {
    const id = path.replace(/^.*?examples\//, "");
    return {
      id,
      folder: id.slice(0, -baseName(id).length),
      file: { name: baseName(id), text },
    };
  });
  const ofSystems = systems.map((system) => {
    const name = `${system.name}.harm`;
    const scenario: Text = files.find(({ id }) => id === name)?.file ?? {
      name,
      text: `use ${system.name}\n`,
    };
    return {
      id: name,
      group: SYSTEMS,
      title: system.title,
      work: { scenario, rulesets: [] },
    };
  });
  const others = files
    .filter(
      ({ id }) =>
        id.endsWith(".harm") && !ofSystems.some((system) => system.id === id),
    )
    .map(({ id, folder, file: scenario }) => {
      const beside = files
        .filter((other) => other.folder === folder)
        .map(({ file }) => file);
      const rulesets = chain({ scenario, rulesets: beside }, []);
      const spoken = (path: string) =>
        title(path.replace(/\.harm$|\/$/, "").replaceAll("-", " "));
      return {
        id,
        group: spoken(folder) || "Examples",
        title: spoken(scenario.name),
        work: { scenario, rulesets },
      };
    });
  return [...ofSystems, ...others];
}
