// The steps of play, and how an event can end.

import type { Described, Owner } from "./outline.js";
import type { Location, Problem } from "./problems.js";
import type { Sheet } from "./sheet.js";
import type { Named, Value } from "./values.js";

/** What happened in a step. A later release may add kinds. */
export type Fact =
  | { kind: "character"; values: Named; side?: string }
  | { kind: "set"; values: Named }
  | { kind: "reset" }
  | { kind: "leave"; name: string }
  | { kind: "event"; name: string; arguments: Named }
  | { kind: "wait"; length: Value; unit: string | null }
  | { kind: "begin"; unit: string }
  | { kind: "standing"; window: string; timers: number }
  | { kind: "let" | "result"; name: string; value: Value }
  | { kind: "measure"; name: string; value: Value }
  | { kind: "time"; elapsed: Value; unit: string | null }
  | { kind: "rule"; name: string }
  | { kind: "window"; name: string; of: Value | null }
  | {
      kind: "armour";
      name: string;
      before: number;
      /** What it takes off, or divides or multiplies by. */
      by: number;
      after: number;
    }
  | { kind: "band"; name: string; band: string; total: Value }
  | {
      kind: "roll";
      name: string | null;
      dice: string;
      /** Empty if only a total was given. */
      faces: number[];
      /** The places in `faces`, from 0, of those that were rolled again. */
      rerolled?: number[];
      /** The places of those that belong to a die which was dropped. */
      dropped?: number[];
      total: number;
    }
  | {
      kind: "choice";
      name: string;
      owner: Owner;
      offered: Value[];
      taken: Value;
    }
  | { kind: "change"; name: string; before: Value; after: Value }
  | { kind: "added"; list: string; entry: Named }
  | { kind: "removed"; list: string; name: Value }
  | { kind: "note" }
  | { kind: "refused"; reason: string };

/** Whose a step or a question is. It has neither of these for a character with no name. */
export interface Whose {
  who?: string;
  /** It is the table's. */
  shared?: boolean;
}

/** One step of play. The wording of `text` may change between releases. */
export type Step = Fact & Whose & { text: string; at?: Location };

/** What an event is waiting on, with what has happened so far and the sheet of whoever is asked as it would now stand. */
export type Question = Described &
  Whose & { trace: Step[]; sheet: Sheet } & (
    | {
        kind: "choice";
        owner: Owner;
        options: { value: Value; about: string | null }[];
      }
    | {
        kind: "roll";
        dice: string;
        faces_only: boolean;
        success_on: number | null;
      }
  );

/** Unless it is `done`, nothing has changed. `lines` replay it in a scenario. */
export type Outcome =
  | { status: "done"; results: Named; trace: Step[]; lines: string[] }
  | { status: "refused"; reason: string }
  | { status: "asked"; question: Question };

/** Who makes the choices of a side's characters. With `players`, each is whoever's the ruleset says. */
export type PlayedBy = "players" | "gm";

export interface GameOptions {
  /** Whether outcomes explain their steps. They do by default. */
  trace?: boolean;
  /** Whether each roll comes back as a question. By default the game rolls. */
  ask_rolls?: boolean;
  /** Whether each choice comes back as a question, as by default, or takes its first option. */
  ask_choices?: boolean;
  /** How many steps `undo` can take back; none by default. */
  undo_depth?: number;
}

/** A scenario, played once. */
export interface Playthrough {
  ruleset: string;
  seed: number;
  steps: Step[];
  characters: Sheet[];
  /** The shared things, if the ruleset has any. */
  shared?: Sheet;
  measures: Named;
  /** What stopped it early. */
  error?: { problems: Problem[] };
}
