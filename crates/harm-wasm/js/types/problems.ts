// What is wrong, and where.

/** Lines and columns count from 1, in characters. */
export interface Location {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

/** An error, a warning or a check that does not hold. */
export interface Problem {
  severity: "error" | "failure" | "warning" | "note";
  message: string;
  help: string | null;
  /** A few words to show under the text at fault. */
  label: string | null;
  /** `text.slice(...utf16)` is the text at fault. A playthrough's problems do not have it. */
  at: (Location & { utf16?: [start: number, end: number] | null }) | null;
  related: Problem[];
  /** The edit that its `help` proposes, if that is a "did you mean". */
  fix?: Edit;
}

/** A change to a text. */
export interface Edit {
  at: Location & { utf16?: [start: number, end: number] | null };
  text: string;
}

/** What `check` found. */
export interface Checked {
  ok: boolean;
  /** The errors, or if `ok` the warnings. */
  problems: Problem[];
  missing_files: string[];
}

/** Why a call has no answer. */
export interface Failure {
  /** `request` is a fault in the calling code, and `input` in a ruleset, scenario, save, name or value. */
  kind: "request" | "input" | "failed_check" | "too_large";
  message: string;
  problems: Problem[];
  missing_files: string[];
}
