// Checks work that comes from outside the page: from a link, from storage or from a file.

import type { Baseline, Progress, Strategy, Task } from "./project.ts";
import type { TextFile, Work } from "./work.ts";

export const MAX_RULESETS = 100;
const FILE_NAME = /^[^/\\]{1,255}$/;

/** Throws if this JSON is not a work. */
export function parseWork(json: unknown): Work {
  const { scenario, rulesets } = fieldsOf(json);
  if (!Array.isArray(rulesets) || rulesets.length > MAX_RULESETS) {
    throw new TypeError("not a work");
  }
  return { scenario: parseFile(scenario), rulesets: rulesets.map(parseFile) };
}

export function parseTask(json: unknown): Task {
  const { strategy, caseName } = fieldsOf(json);
  return {
    work: parseWork(json),
    strategy: parseStrategy(strategy),
    caseName: typeof caseName === "string" ? caseName : "",
  };
}

/** Anything else is no strategy. */
export function parseStrategy(json: unknown): Strategy {
  const { minimize, maximize, gm } = fieldsOf(json);
  const manner: Strategy = gm === "kind" || gm === "harsh" ? { gm } : {};
  if (typeof minimize === "string") return { minimize, ...manner };
  if (typeof maximize === "string") return { maximize, ...manner };
  return {};
}

export function parseProgress(json: unknown): Progress {
  if (!Array.isArray(fieldsOf(json).turns)) throw new TypeError("not a game");
  return json as Progress;
}

export function parseBaseline(json: unknown): Baseline {
  if (!fieldsOf(json).measures) throw new TypeError("not a report");
  return json as Baseline;
}

function parseFile(json: unknown): TextFile {
  const { name, text } = fieldsOf(json);
  if (
    typeof name !== "string" ||
    !FILE_NAME.test(name) ||
    typeof text !== "string"
  ) {
    throw new TypeError("not a file");
  }
  return { name, text: normalizeText(text) };
}

/** Anything but an object has no fields. */
export function fieldsOf(json: unknown): Record<string, unknown> {
  return Object(json) as Record<string, unknown>;
}

/** The editor keeps one kind of line ending, and no byte-order mark. */
export function normalizeText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}
