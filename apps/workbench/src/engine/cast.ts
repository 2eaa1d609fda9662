// The lines of a scenario that make its characters, so that a game can start with them.

const MAX_LINES = 20;

// A brace in a text or a comment does not end a block.
const TEXT = String.raw`"(?:\\.|[^"\\\n])*"`;
const COMMENT = String.raw`#.*$`;
const SIDE = String.raw`(?:gm[ \t]+)?side\b[^{\n]*\{(?:${TEXT}|${COMMENT}|[^{}"#])*\}`;
const CHARACTER = String.raw`characters?\b(?:${TEXT}|[^;"\n\u2028\u2029])*`;
const CAST_LINE = new RegExp(
  String.raw`(?:^|(?<=;))[ \t]*(?:${SIDE}|${CHARACTER})|${TEXT}|${COMMENT}`,
  "gim",
);

/** Its `character` and `characters` lines, and its `side` blocks, in order. */
export function castLines(scenario: string): string[] {
  const found = scenario.match(CAST_LINE) ?? [];
  // Texts and comments are matched only so that nothing is found inside them.
  return found.filter((match) => !/^["#]/.test(match)).slice(0, MAX_LINES);
}
