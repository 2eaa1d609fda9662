// The words of the two languages, for colouring and completion.

const EXPRESSION_WORDS = [
  "and",
  "or",
  "not",
  "if",
  "then",
  "else",
  "in",
  "to",
  "for",
  "where",
  "by",
  "repeat",
  "until",
  "let",
];

/** In the steps of a ruleset's events and rules. */
export const RULESET_KEYWORDS = [
  ...EXPRESSION_WORDS,
  "mark",
  "inflict",
  "clear",
  "add",
  "remove",
  "do",
  "make",
  "ask",
  "report",
  "note",
  "refuse",
  "restart",
  "roll",
];

export const SCENARIO_KEYWORDS = [
  ...EXPRESSION_WORDS,
  "use",
  "character",
  "characters",
  "side",
  "gm",
  "set",
  "reset",
  "leave",
  "wait",
  "case",
  "refused",
  "try",
  "expect",
  "measure",
  "given",
  "target",
  "snapshot",
];
