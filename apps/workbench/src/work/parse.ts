// Checks work that comes from outside the page: from a link, from storage or from a file.

import type { TextFile, Work } from "./work.ts";

const MAX_RULESETS = 100;
const FILE_NAME = /^[^/\\]{1,255}$/;

/** Throws if this JSON is not a work. */
export function parseWork(json: unknown): Work {
  const { scenario, rulesets } = fieldsOf(json);
  if (!Array.isArray(rulesets) || rulesets.length > MAX_RULESETS) {
    throw new TypeError("not a work");
  }
  return { scenario: parseFile(scenario), rulesets: rulesets.map(parseFile) };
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
