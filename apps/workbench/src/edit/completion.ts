// Offers the ruleset's names as they are typed.

import type {
  Completion,
  CompletionContext,
  CompletionResult,
} from "@codemirror/autocomplete";
import type { Described, EventOutline, Kind, Outline } from "harm-wasm";

import { rulesetsInUse, systems } from "../work/open-work.ts";
import { foldName } from "../work/use-line.ts";
import { outline } from "./checking.ts";
import { RULESET_KEYWORDS, SCENARIO_KEYWORDS } from "./keywords.ts";

/** Something that can be given as `name=value`. */
type Assignable = Described & { kind: Kind };

const WORD = /[\p{L}\p{N}_]*/u;
const BETWEEN_WORDS = /[^\p{L}\p{N}_]+/u;
const AFTER_USE = /^\s*use\s+$/i;
const AFTER_LAST = /\blast\.$/i;
const AFTER_ASSIGNMENT = /(?<![=<>!])=\s*$/;
const MAP_KEY = /(?<=")[\p{L}_][\p{L}\p{N}_]*(?="\s*:)/gu;

/** How much of a long line is read, back from the word that is being typed. */
const MAX_LOOK_BACK = 500;

/** Puts an event's own parameters at the top of the menu. */
const PARAMETER_BOOST = 2;

export function completeScenario(
  context: CompletionContext,
): CompletionResult | null {
  return complete(context, "#", scenarioCompletions);
}

export function completeRuleset(
  context: CompletionContext,
): CompletionResult | null {
  return complete(context, "//", rulesetCompletions);
}

/** `completionsAfter` is given the line up to the word that is being typed. */
function complete(
  context: CompletionContext,
  commentMark: string,
  completionsAfter: (line: string) => Completion[],
): CompletionResult | null {
  const word = context.matchBefore(WORD);
  if (!word || /^\d/.test(word.text)) return null;
  if (word.text === "" && !context.explicit) return null;

  const lineStart = context.state.doc.lineAt(word.from).from;
  const line = context.state.sliceDoc(
    Math.max(lineStart, word.from - MAX_LOOK_BACK),
    word.from,
  );
  if (line.includes(commentMark)) return null;

  // The first completion of a name says the most about it, so that is the one kept.
  const byLabel = new Map<string, Completion>();
  for (const completion of completionsAfter(line)) {
    if (!byLabel.has(completion.label)) {
      byLabel.set(completion.label, completion);
    }
  }
  // A finished word needs no menu, which would take the Enter that is meant for a new line.
  if (byLabel.has(word.text) && !context.explicit) return null;
  return { from: word.from, options: [...byLabel.values()] };
}

function scenarioCompletions(line: string): Completion[] {
  const rules = outline.value;
  if (!rules) return [];
  if (AFTER_USE.test(line)) return offerNames(systems.value, "system");
  if (AFTER_LAST.test(line)) return offerWords(rules.results, "result");

  const words = foldName(line).split(BETWEEN_WORDS);
  const event = rules.events.findLast(({ name }) =>
    words.includes(foldName(name)),
  );
  const assignable = assignableOnLine(rules, words, event);

  if (AFTER_ASSIGNMENT.test(line)) {
    // The last word is the empty one after the `=`.
    const options = optionsOfName(rules, assignable ?? [], words.at(-2));
    if (options.length > 0) return offerWords(options, "option");
  }
  if (assignable && !event) return offerAssignments(assignable, "value to set");
  return [
    ...(event ? eventCompletions(rules, event, assignable ?? []) : []),
    ...declaredNames(rules),
    ...offerWords([...SCENARIO_KEYWORDS, "rounds", "last"]),
  ];
}

function assignableOnLine(
  rules: Outline,
  words: string[],
  event: EventOutline | undefined,
): Assignable[] | undefined {
  if (words.includes("use")) return rules.settings;
  if (words.includes("character")) return rules.fields;
  return event?.parameters;
}

/** What can follow `name=`, where the name is something assignable or else a question. */
function optionsOfName(
  rules: Outline,
  assignable: Assignable[],
  foldedName: string | undefined,
): string[] {
  const isNamed = ({ name }: Described) => foldName(name) === foldedName;
  const target = assignable.find(isNamed);
  if (target) return optionsOfKind(target.kind);
  return rules.questions.find(isNamed)?.options ?? [];
}

function optionsOfKind(kind: Kind): string[] {
  if ("options" in kind) return kind.options;
  return kind.type === "flag" ? ["true", "false"] : [];
}

function eventCompletions(
  rules: Outline,
  event: EventOutline,
  parameters: Assignable[],
): Completion[] {
  const options = event.parameters.flatMap(({ kind }) => optionsOfKind(kind));
  return [
    ...offerAssignments(parameters, "parameter", PARAMETER_BOOST),
    ...offerWords(options, "option"),
    ...offerAssignments(rules.questions, "answer"),
  ];
}

function rulesetCompletions(): Completion[] {
  // The outline has no tables, moves or parameters of procedures, so these are read from the text.
  const keys = rulesetsInUse.value.flatMap(
    ({ text }) => text.match(MAP_KEY) ?? [],
  );
  const names = outline.value ? declaredNames(outline.value) : [];
  return [...names, ...offerWords(keys), ...offerWords(RULESET_KEYWORDS)];
}

function declaredNames(rules: Outline): Completion[] {
  const stats = rules.fields.filter((field) => field.is_stat);
  const tracks = rules.fields.filter((field) => !field.is_stat);
  return [
    ...offerNames(tracks, "track"),
    ...offerNames(stats, "stat"),
    ...offerNames(rules.lists, "list"),
    ...offerNames(rules.values, "value"),
    ...offerNames(rules.events, "event"),
    ...offerNames(rules.settings, "setting"),
  ];
}

function offerWords(words: string[], detail?: string): Completion[] {
  return words.map((label) => ({ label, detail }));
}

function offerNames(things: Described[], detail: string): Completion[] {
  return things.map(({ name, about }) => ({
    label: name,
    detail,
    info: about ?? undefined,
  }));
}

function offerAssignments(
  things: Described[],
  detail: string,
  boost = 0,
): Completion[] {
  return offerNames(things, detail).map((completion) => ({
    ...completion,
    label: `${completion.label}=`,
    boost,
  }));
}
