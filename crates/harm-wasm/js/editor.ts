// An editor's help with one ruleset or scenario, which may be half typed.

import { call } from "./calls.js";
import type {
  Completions,
  Cursor,
  Edit,
  Heading,
  Hover,
  MeasureOdds,
  OfFile,
  Place,
  Problem,
  Mention,
  Token,
} from "./types/index.js";

/** A file as it stands at one moment. Make a new one after each edit. */
export class EditedFile {
  readonly #request: OfFile;

  constructor(request: OfFile) {
    this.#request = request;
  }

  /** Its errors and warnings. One that is in a file that it uses is placed where it names that file. */
  problems(): Problem[] {
    return this.#ask("problems") as Problem[];
  }

  /** Where its `use` or `extends` names a ruleset. */
  base(): Place | null {
    return this.#ask("base") as Place | null;
  }

  /** Its outline. */
  headings(): Heading[] {
    return this.#ask("headings") as Heading[];
  }

  /** Its code, in stretches of one colour. */
  tokens(): Token[] {
    return this.#ask("tokens") as Token[];
  }

  /** A few words for each `measure` line. It may take a second or so. */
  measureOdds(): MeasureOdds[] {
    return this.#ask("measure_odds") as MeasureOdds[];
  }

  completions(at: Cursor): Completions {
    return this.#ask("completions", { at }) as Completions;
  }

  hover(at: Cursor): Hover | null {
    return this.#ask("hover", { at }) as Hover | null;
  }

  definitions(at: Cursor): Place[] {
    return this.#ask("definitions", { at }) as Place[];
  }

  /** In all the `files`. */
  references(at: Cursor): Mention[] {
    return this.#ask("references", { at }) as Mention[];
  }

  /** The edits to make, in all the `files`. It throws if they would change what a rule means. */
  rename(at: Cursor, newName: string): Edit[] {
    return this.#ask("rename", { at, new_name: newName }) as Edit[];
  }

  #ask(name: string, more: { at?: Cursor; new_name?: string } = {}): unknown {
    return JSON.parse(call(name, { ...this.#request, ...more }));
  }
}
