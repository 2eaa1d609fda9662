// An editor's help with one file.

import type { Loading } from "./loading.js";
import type { Location } from "./problems.js";

export interface OfFile extends Pick<Loading, "limits"> {
  /** One of `files`. It is a ruleset if its name ends in `.ron`, and otherwise a scenario. */
  file: string;
  /** The text of each path, with any edits that are not yet saved. */
  files: Record<string, string>;
}

/** An index into the file's text, or a line and a column that count characters from 1. */
export type Cursor = number | { line: number; column: number };

/** `text.slice(...utf16)` is what is written there. */
export type Place = Location & { utf16: [start: number, end: number] };

/** What a word is, such as `track`, `event`, `option`, `keyword` or `number`. Later releases may add more. */
export type Sort = string;

export interface Completions {
  /** The word that any of them would replace. */
  at: Place;
  /** The likeliest first. They are not narrowed down by what has been typed. */
  items: Completion[];
}

export interface Completion {
  name: string;
  sort: Sort;
  detail: string;
  about: string | null;
  /** What to put in, such as `max: ` or `amount=`. */
  text: string;
}

/** All of it is plain text. */
export interface Hover {
  at: Place;
  name: string;
  detail: string;
  about: string | null;
}

export interface Mention {
  at: Place;
  is_declaration: boolean;
}

export interface Token {
  at: Place;
  sort: Sort;
}

export interface Heading {
  name: string;
  sort: Sort;
  at: Place;
  whole: Place;
  children: Heading[];
}

export interface MeasureOdds {
  at: Place;
  text: string;
}
