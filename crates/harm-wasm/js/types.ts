// The shapes of harm's JSON. Fields are spelt here as the command line and the C library spell them.

/** A whole number, a flag, text, the name of an option, a duration such as `"1h30min"`, or a list. */
export type Value = number | boolean | string | Value[];

export type Named = Record<string, Value>;

/** A whole number of up to 64 bits. */
export type Seed = number | bigint | string;

/** A text, with the name that locations call it by. Paths in it start from that name's folder. */
export interface Source {
  text: string;
  name?: string;
}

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

export interface Loading {
  /** A bundled name, a path or a text. With `scenario`, it replaces the one in `use`. */
  ruleset?: string | Source;
  /** A path or a text. Where only a ruleset is needed, it is this scenario's, with its settings. */
  scenario?: string | Source;
  /** The text of each path that may be needed. */
  files?: Record<string, string>;
  /** Gives the text of a path that is not in `files`. It may throw, or give `undefined`, if there is none. */
  read?: (path: string) => string | undefined;
  settings?: Named;
  limits?: Partial<Limits>;
}

export type OfScenario = Loading & { scenario: string | Source };
export type OfRuleset = OfScenario | (Loading & { ruleset: string | Source });

export interface Bundled {
  /** What `use` and `ruleset` call it. */
  name: string;
  title: string;
  about: string | null;
  /** What locations call it. */
  file: string;
  text: string;
}

/** Lines and columns count from 1, in characters. */
export interface Location {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Problem {
  severity: "error" | "failure" | "warning" | "note";
  message: string;
  help: string | null;
  /** A few words to show under the text at fault. */
  label: string | null;
  /** `text.slice(...utf16)` is the text at fault. A playthrough's problems do not have it. */
  at: (Location & { utf16?: [start: number, end: number] | null }) | null;
  related: Problem[];
}

export interface Checked {
  ok: boolean;
  /** The errors, or if `ok` the warnings. */
  problems: Problem[];
  missing_files: string[];
}

export type Kind =
  | { type: "number"; min: number | null; max: number | null }
  | { type: "flag" | "text" | "duration" }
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
  kind: Kind;
}

export interface EventOutline extends Described {
  parameters: Parameter[];
}

export type Owner = "player" | "gm";

/** What a ruleset has: enough to build a user interface for it. */
export interface Outline extends Described {
  credit: string | null;
  settings: SettingOutline[];
  fields: FieldOutline[];
  lists: (Described & { fields: Parameter[] })[];
  values: (Described & { parameters: Parameter[]; kind: Kind })[];
  events: EventOutline[];
  /** Rolls, which have no owner, and choices. */
  questions: (Described & { owner: Owner | null; options: string[] })[];
  /** The names that can follow `last.`. */
  results: string[];
  story_time: string[];
}

export interface FieldState {
  name: string;
  family: string | null;
  is_stat: boolean;
  value: Value;
  min: number | null;
  max: number | null;
  /** Whether harm lowers it. */
  counts_down: boolean;
  drawn_as: "plain" | "boxes" | "clock";
  /** What each box is called, from the first above `min`. */
  labels: string[];
}

export interface ListState {
  name: string;
  /** The first field names an entry. In a ladder of slots the second is `level`. */
  entries: Named[];
  /** For a ladder, from the bottom up. `slots` is `null` where there is no limit. */
  levels: { level: Value; slots: number | null }[];
}

export interface TimerState {
  name: string;
  of: Value | null;
  /** A duration, or a count of `unit`. */
  left: Value;
  unit: string | null;
}

export interface Sheet {
  name: string;
  fields: FieldState[];
  lists: ListState[];
  values: Named;
  timers: TimerState[];
}

export type Fact =
  | { kind: "character"; values: Named }
  | { kind: "event"; name: string; arguments: Named }
  | { kind: "wait"; length: Value; unit: string | null }
  | { kind: "let" | "result"; name: string; value: Value }
  | { kind: "time"; elapsed: Value; unit: string | null }
  | { kind: "rule"; name: string }
  | { kind: "window"; name: string; of: Value | null }
  | { kind: "armour"; name: string; before: number; after: number }
  | { kind: "band"; name: string; total: Value }
  | {
      kind: "roll";
      name: string | null;
      dice: string;
      faces: number[];
      total: number;
    }
  | { kind: "choice"; name: string; offered: Value[]; taken: Value }
  | { kind: "change"; name: string; before: Value; after: Value }
  | { kind: "added"; list: string; entry: Named }
  | { kind: "removed"; list: string; name: Value }
  | { kind: "note" }
  | { kind: "refused"; reason: string };

/** One step of play. The wording of `text` may change between releases. */
export type Step = Fact & { text: string; who?: string; at?: Location };

/** What an event is waiting on, with what has happened so far and the sheet as it would now stand. */
export type Question = Described & { trace: Step[]; sheet: Sheet } & (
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

export interface Playthrough {
  ruleset: string;
  seed: number;
  steps: Step[];
  characters: Sheet[];
  measures: Named;
  /** What stopped it early. */
  error?: { problems: Problem[] };
}

export interface Solving {
  /** Make the player's choices so that this measure's mean is least. */
  minimize?: string;
  maximize?: string;
  gm?: "first" | "kind" | "harsh";
  /** How many rounds of a loop are reported one by one; 100 by default. */
  horizon?: number;
  /** Give up past this much memory, or work in proportion to it. */
  memory_mb?: number;
}

export interface Sampling {
  trials?: number;
  seed?: Seed;
  horizon?: number;
}

export interface Measure {
  /** For true or false, the chance that play ends with it true. For a duration, seconds. A number has none if play may never end. */
  mean: number | null;
  /** If play may never end and yet sometimes does, a number's mean among the plays that end. */
  mean_if_ends?: number;
  ci95?: [low: number, high: number];
  /** For `rounds` of a loop with no count, the chance that is not in `distribution`. */
  beyond?: number;
  distribution: Record<string, number>;
}

export interface Report {
  method: "exact" | "sampled";
  measures: Record<string, Measure>;
  /** The chance that the last loop's `until` has stopped it after 0, 1, 2… rounds. */
  ended_by_round?: number[];
  never_ends?: number;
  /** At most this much chance lies past where an exploding die or a counter was cut off. */
  remainder?: number;
  trials?: number;
  seed?: number;
  best_play?: string[];
  missed_targets?: Problem[];
}

export interface Failure {
  /** `request` is a fault in the calling code, and `input` in a ruleset, scenario, save, name or value. */
  kind: "request" | "input" | "failed_check" | "too_large";
  message: string;
  problems: Problem[];
  missing_files: string[];
}
