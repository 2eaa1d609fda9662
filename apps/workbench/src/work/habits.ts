// Small things that outlast a reload and are no one's work, such as the view that a tab is on.
// Nothing is said if they cannot be kept.

import { type Signal, signal } from "@preact/signals";

import { PREFIX, attempt } from "./storage.ts";

type Shelf = "sessionStorage" | "localStorage";

/** Each tab has its own. */
export function ofThisTab<T>(key: string, initial: T): Signal<T> {
  return remembered(key, initial, ["sessionStorage"]);
}

/** Each tab has its own, and a new tab starts from whichever was set last. */
export function ofThisTabOrTheLast<T>(key: string, initial: T): Signal<T> {
  return remembered(key, initial, ["sessionStorage", "localStorage"]);
}

export function ofThisBrowser<T>(key: string, initial: T): Signal<T> {
  return remembered(key, initial, ["localStorage"]);
}

function remembered<T>(key: string, initial: T, shelves: Shelf[]): Signal<T> {
  const found = shelves
    .map((shelf) => attempt(() => read(window[shelf], key)))
    .find((value) => value !== undefined);
  const habit = signal((found ?? initial) as T);
  habit.subscribe((value) => {
    if (value === undefined) return;
    for (const shelf of shelves) {
      attempt(() => window[shelf].setItem(PREFIX + key, JSON.stringify(value)));
    }
  });
  return habit;
}

function read(storage: Storage, key: string): unknown {
  const json = storage.getItem(PREFIX + key);
  return json === null ? undefined : JSON.parse(json);
}
