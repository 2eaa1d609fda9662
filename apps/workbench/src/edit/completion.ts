// Offers the ruleset's names as they are typed.

import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import type { Described, Kind, Outline } from "harm-wasm";

import { rulesetsInUse, systems } from "../work/desk.ts";
import { fold } from "../work/use-line.ts";
import { outline } from "./checking.ts";
import { LINE_WORDS, STEP_WORDS } from "./languages.ts";

const words = (labels: string[], detail?: string): Completion[] =>
  labels.map((label) => ({ label, detail }));

function offer(
  things: Described[],
  detail: string,
  after = "",
  boost = 0,
): Completion[] {
  return things.map(({ name, about }) => ({
    label: name + after,
    detail,
    info: about ?? undefined,
    boost,
  }));
}

function optionsOf(kind: Kind): string[] {
  return "options" in kind
    ? kind.options
    : kind.type === "flag"
      ? ["true", "false"]
      : [];
}

function names(rules: Outline): Completion[] {
  const stats = rules.fields.filter((field) => field.is_stat);
  const tracks = rules.fields.filter((field) => !field.is_stat);
  return [
    ...offer(tracks, "track"),
    ...offer(stats, "stat"),
    ...offer(rules.lists, "list"),
    ...offer(rules.values, "value"),
    ...offer(rules.events, "event"),
    ...offer(rules.settings, "setting"),
  ];
}

function inScenario(rules: Outline, line: string): Completion[] {
  if (/^\s*use\s+$/i.test(line)) return offer(systems.value, "system");
  if (/\blast\.$/i.test(line)) return words(rules.results, "result");
  const said = fold(line).split(/[^\p{L}\p{N}_]+/u);
  const event = rules.events.findLast(({ name }) => said.includes(fold(name)));
  const takes = said.includes("use")
    ? rules.settings
    : said.includes("character")
      ? rules.fields
      : event?.parameters;
  if (/(?<![=<>!])=\s*$/.test(line)) {
    const named = ({ name }: Described) => fold(name) === said.at(-2);
    const kind = takes?.find(named)?.kind;
    const options = kind
      ? optionsOf(kind)
      : rules.questions.find(named)?.options;
    if (options?.length) return words(options, "option");
  }
  if (takes && !event) return offer(takes, "value to set", "=");
  return [
    ...offer(takes ?? [], "parameter", "=", 2),
    ...words(
      event?.parameters.flatMap(({ kind }) => optionsOf(kind)) ?? [],
      "option",
    ),
    ...offer(event ? rules.questions : [], "answer", "="),
    ...names(rules),
    ...words([...LINE_WORDS, "rounds", "last"]),
  ];
}

/** The outline has no tables, moves or parameters of procedures, so these are read from the text. */
function inRuleset(rules: Outline | undefined): Completion[] {
  const declared = rulesetsInUse.value.flatMap(
    ({ text }) => text.match(/(?<=")[\p{L}_][\p{L}\p{N}_]*(?="\s*:)/gu) ?? [],
  );
  return [
    ...(rules ? names(rules) : []),
    ...words(declared),
    ...words(STEP_WORDS),
  ];
}

function source(
  options: (line: string) => Completion[],
  comment: string,
): CompletionSource {
  return (context) => {
    const word = context.matchBefore(/[\p{L}\p{N}_]*/u);
    if (!word || /^\d/.test(word.text) || !(word.text || context.explicit))
      return null;
    const start = Math.max(
      context.state.doc.lineAt(word.from).from,
      word.from - 500,
    );
    const line = context.state.sliceDoc(start, word.from);
    if (line.includes(comment)) return null;
    // Reversed, so that the first of a name, which says the most about it, is the one kept.
    const unique = new Map(
      options(line)
        .toReversed()
        .map((option) => [option.label, option]),
    );
    // A finished word needs no menu, which would take the Enter that is meant for a new line.
    if (unique.has(word.text) && !context.explicit) return null;
    return { from: word.from, options: [...unique.values()] };
  };
}

export const completeScenario = source(
  (line) => (outline.value ? inScenario(outline.value, line) : []),
  "#",
);
export const completeRuleset = source(() => inRuleset(outline.value), "//");
