// Colours for rulesets and scenarios. They only guess: what is right or wrong is harm's own verdict.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";

const words = (text: string) => text.split(" ");

const SHARED = words(
  "and or not if then else in to for where repeat until let",
);
export const STEP_WORDS = [
  ...SHARED,
  ...words(
    "mark inflict clear add remove do make ask report note refuse restart roll",
  ),
];
export const LINE_WORDS = [
  ...SHARED,
  ...words("use character wait refused try expect measure target snapshot"),
];

const WORD = /^[\p{L}_][\p{L}\p{N}_]*/u;
const PROSE = words(
  "about ruling credit name because labels extends refused_if Note",
);

function expression(stream: StringStream, keywords: string[]): string | null {
  if (stream.match(/^\d*d\d+\b/i)) return "atom";
  if (stream.match(/^\d[\d.]*[a-z%]*/i) || stream.match(/^(true|false)\b/))
    return "number";
  if (stream.match(/^'[^'"]*'/)) return "string";
  if (stream.match(WORD))
    return keywords.includes(stream.current().toLowerCase()) ? "keyword" : null;
  stream.match(/^\\?./u);
  return null;
}

export const scenarioLanguage = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
    return expression(stream, LINE_WORDS);
  },
  languageData: { commentTokens: { line: "#" } },
});

interface RonState {
  inside: "prose" | "steps" | "comment" | undefined;
  /** The latest bare word in each open bracket, which tells prose from steps. */
  fields: string[];
}

export const rulesetLanguage = StreamLanguage.define<RonState>({
  startState: () => ({ inside: undefined, fields: [""] }),
  token(stream, state) {
    if (state.inside === "comment") {
      if (stream.match(/^.*?\*\//)) state.inside = undefined;
      else stream.skipToEnd();
      return "comment";
    }
    if (state.inside) {
      if (stream.eat('"')) state.inside = undefined;
      else if (state.inside === "prose") stream.match(/^(\\.?|[^"\\])+/);
      else
        return stream.match(/^#[^"]*/)
          ? "comment"
          : expression(stream, STEP_WORDS);
      return "string";
    }
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match("/*")) return (state.inside = "comment");
    if (stream.match(/^"[^"]*"(?=\s*:)/)) return "labelName";
    if (stream.eat('"')) {
      const field = state.fields.findLast(Boolean) ?? "";
      state.inside = PROSE.includes(field) ? "prose" : "steps";
      return "string";
    }
    if (stream.match(/^(-?\d+|true\b|false\b)/)) return "number";
    if (stream.match(WORD)) {
      state.fields.splice(-1, 1, stream.current());
      return /^\p{Lu}/u.test(stream.current()) ? "typeName" : "propertyName";
    }
    const mark = stream.next() ?? "";
    if ("([{".includes(mark) && state.fields.length < 100)
      state.fields.push("");
    else if (")]}".includes(mark)) state.fields.pop();
    else if (mark === ",") state.fields.splice(-1, 1, "");
    return null;
  },
  languageData: { commentTokens: { line: "//" } },
});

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
