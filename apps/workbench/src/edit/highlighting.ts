// Colours for rulesets and scenarios. They only guess: what is right or wrong is for harm to say.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";

import { RULESET_KEYWORDS, SCENARIO_KEYWORDS } from "./keywords.ts";

/** The name of a tag in `colours`, or `null` for plain text. */
type Token = string | null;

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
    { tag: tags.keyword, color: "var(--blood)", fontWeight: "600" },
    { tag: tags.atom, color: "var(--gold)", fontWeight: "600" },
    { tag: tags.number, color: "var(--gold)" },
    { tag: tags.string, color: "var(--moss)" },
    { tag: tags.typeName, color: "var(--steel)", fontWeight: "600" },
    { tag: tags.propertyName, color: "var(--faint)" },
    { tag: tags.labelName, fontWeight: "700" },
  ]),
);

const WORD = /^[\p{L}_][\p{L}\p{N}_]*/u;
const DICE = /^\d*d\d+\b/i;
const NUMBER_WITH_UNIT = /^\d[\d.]*[a-z%]*/i;
const FLAG = /^(true|false)\b/;
const SINGLE_QUOTED = /^'[^'"]*'/;
const CHARACTER_OR_ESCAPE = /^\\?./u;

function expressionToken(stream: StringStream, keywords: string[]): Token {
  if (stream.match(DICE)) return "atom";
  if (stream.match(NUMBER_WITH_UNIT) || stream.match(FLAG)) return "number";
  if (stream.match(SINGLE_QUOTED)) return "string";
  if (stream.match(WORD)) {
    return keywords.includes(stream.current().toLowerCase()) ? "keyword" : null;
  }
  stream.match(CHARACTER_OR_ESCAPE);
  return null;
}

const DOUBLE_QUOTED = /^"(\\.|[^"\\])*"?/;

export const scenarioLanguage = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(DOUBLE_QUOTED)) return "string";
    return expressionToken(stream, SCENARIO_KEYWORDS);
  },
  languageData: { commentTokens: { line: "#" } },
});

/** A ruleset is RON, whose strings hold either words for people or steps for harm. */
interface RulesetState {
  inside: "ron" | "comment" | "prose" | "steps";
  /** The latest bare word in each open bracket, which tells which of those a string holds. */
  fields: string[];
}

const PROSE_FIELDS = [
  "about",
  "ruling",
  "credit",
  "name",
  "because",
  "labels",
  "extends",
  "refused_if",
  "Note",
];
const PROSE = /^(\\.?|[^"\\])+/;
const MAP_KEY = /^"[^"]*"(?=\s*:)/;
const RON_LITERAL = /^(-?\d+|true\b|false\b)/;

/** The state is copied for each line, so it must stay small whatever the text. */
const MAX_OPEN_BRACKETS = 100;

export const rulesetLanguage = StreamLanguage.define<RulesetState>({
  startState: () => ({ inside: "ron", fields: [""] }),
  token(stream, state) {
    switch (state.inside) {
      case "ron":
        return ronToken(stream, state);
      case "comment":
        return blockCommentToken(stream, state);
      case "prose":
      case "steps":
        return stringToken(stream, state);
    }
  },
  languageData: { commentTokens: { line: "//" } },
});

function ronToken(stream: StringStream, state: RulesetState): Token {
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match("/*")) {
    state.inside = "comment";
    return "comment";
  }
  if (stream.match(MAP_KEY)) return "labelName";
  if (stream.eat('"')) {
    const field = state.fields.findLast((word) => word !== "") ?? "";
    state.inside = PROSE_FIELDS.includes(field) ? "prose" : "steps";
    return "string";
  }
  if (stream.match(RON_LITERAL)) return "number";
  if (stream.match(WORD)) {
    const word = stream.current();
    setLatestField(state, word);
    return /^\p{Lu}/u.test(word) ? "typeName" : "propertyName";
  }
  followPunctuation(state, stream.next() ?? "");
  return null;
}

function followPunctuation(state: RulesetState, mark: string): void {
  if ("([{".includes(mark)) {
    if (state.fields.length < MAX_OPEN_BRACKETS) state.fields.push("");
  } else if (")]}".includes(mark)) {
    state.fields.pop();
  } else if (mark === ",") {
    setLatestField(state, "");
  }
}

function setLatestField(state: RulesetState, word: string): void {
  state.fields.pop();
  state.fields.push(word);
}

function blockCommentToken(stream: StringStream, state: RulesetState): Token {
  if (stream.match(/^.*?\*\//)) {
    state.inside = "ron";
  } else {
    stream.skipToEnd();
  }
  return "comment";
}

function stringToken(stream: StringStream, state: RulesetState): Token {
  if (stream.eat('"')) {
    state.inside = "ron";
    return "string";
  }
  if (state.inside === "prose") {
    stream.match(PROSE);
    return "string";
  }
  if (stream.match(/^#[^"]*/)) return "comment";
  return expressionToken(stream, RULESET_KEYWORDS);
}
