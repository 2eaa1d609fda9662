// What a ruleset declares.

import type { Value } from "./values.js";

/** The values that a setting, a field or a parameter can take. */
export type Kind =
  | { type: "number"; min: number | null; max: number | null }
  | { type: "flag" | "text" | "duration" | "time" | "dice" | "character" }
  | { type: "one_of" | "several_of"; options: string[] }
  | { type: "entry"; list: string };

export interface Described {
  name: string;
  about: string | null;
}

export interface Parameter extends Described {
  kind: Kind;
  required: boolean;
  /** The expression that stands in when it is not given. */
  default: string | null;
  /** What each of its options means, for those that say. */
  about_options?: Record<string, string>;
}

export interface SettingOutline extends Described {
  ruling: string | null;
  kind: Kind;
  value: Value;
}

export interface FieldOutline extends Described {
  family: string | null;
  is_stat: boolean;
  /** The whole table has one, and not each character. */
  shared?: boolean;
  kind: Kind;
}

export interface EventOutline extends Described {
  parameters: Parameter[];
}

/** Who makes a choice. One that is left to chance is never asked. */
export type Owner = "player" | "gm" | "chance";

/** What a ruleset has: enough to build a user interface for it. */
export interface Outline extends Described {
  credit: string | null;
  settings: SettingOutline[];
  fields: FieldOutline[];
  lists: (Described & { fields: Parameter[]; shared?: boolean })[];
  values: (Described & {
    parameters: Parameter[];
    kind: Kind;
    shared?: boolean;
  })[];
  events: EventOutline[];
  /** Rolls, which have no owner, and choices. */
  questions: (Described & { owner: Owner | null; options: string[] })[];
  /** The names that can follow `last.`. */
  results: string[];
  story_time: string[];
}
