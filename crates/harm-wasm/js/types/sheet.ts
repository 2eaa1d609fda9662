// A character's state.

import type { Named, Value } from "./values.js";

/** A track or a stat, as it stands. */
export interface FieldState {
  name: string;
  family: string | null;
  is_stat: boolean;
  value: Value;
  min: number | null;
  max: number | null;
  /** The length of the row of boxes that its family shares, if it does. */
  max_total?: number;
  /** Whether harm lowers it. */
  counts_down: boolean;
  drawn_as: "plain" | "boxes" | "clock";
  /** What each box is called, from the first above `min`. */
  labels: string[];
}

/** A list or a ladder of slots, as it stands. */
export interface ListState {
  name: string;
  /** The first field names an entry. In a ladder of slots the second is `level`. */
  entries: Named[];
  /** For a ladder, from the bottom up. `slots` is `null` where there is no limit. */
  levels: { level: Value; slots: number | null }[];
}

/** A window that is waiting for time to pass. */
export interface TimerState {
  name: string;
  of: Value | null;
  /** A duration, or a count of `unit`. */
  left: Value;
  unit: string | null;
}

/** Everything about one character, or about the things that the whole table shares. */
export interface Sheet {
  name: string;
  side?: string;
  fields: FieldState[];
  lists: ListState[];
  values: Named;
  timers: TimerState[];
}
