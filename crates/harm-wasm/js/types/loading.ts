// How a request says which ruleset and scenario it is about.

import type { Named } from "./values.js";

/** A text, with the name that locations call it by. Paths in it start from that name's folder. */
export interface Source {
  text: string;
  name?: string;
}

/** The most that a ruleset or a scenario may ask for. Lower them for text from a stranger. */
export interface Limits {
  file_size: number;
  ruleset_size: number;
  scenario_length: number;
  nesting: number;
  expression_length: number;
  name_length: number;
  text_length: number;
  dice: number;
  list_length: number;
  extends_depth: number;
  cascade: number;
  rule_size: number;
  load_steps: number;
  event_steps: number;
  scenario_steps: number;
  trace_length: number;
}

/** What to load, and where its files come from. */
export interface Loading {
  /** A bundled name, a path or a text. With `scenario`, it replaces the one in `use`. */
  ruleset?: string | Source;
  /** A path or a text. Where only a ruleset is needed, it is this scenario's, with its settings. */
  scenario?: string | Source;
  /** The name of one of the scenario's cases. */
  case?: string;
  /** The text of each path that may be needed. */
  files?: Record<string, string>;
  /** Gives the text of a path that is not in `files`. It may throw, or give `undefined`, if there is none. */
  read?: (path: string) => string | undefined;
  settings?: Named;
  limits?: Partial<Limits>;
}

/** A request that needs a scenario. */
export type OfScenario = Loading & { scenario: string | Source };

/** A request that needs a ruleset: its own, or else its scenario's. */
export type OfRuleset = OfScenario | (Loading & { ruleset: string | Source });

/** A request about dice alone. */
export interface OfDice extends Pick<Loading, "limits"> {
  /** Expressions such as `"4d6kh3"` or `"highest(2d20) + 5 >= 15"`. */
  dice: string[];
}

/** A system that comes with harm. */
export interface Bundled {
  /** What `use` and `ruleset` call it. */
  name: string;
  title: string;
  about: string | null;
  /** What locations call it. */
  file: string;
  text: string;
}
