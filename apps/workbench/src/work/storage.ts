// JSON in the browser's local storage, which every tab shares. Reading is like reading a signal: it is
// done again when this tab or another writes.
//
// The storage may be full or switched off. What it will not take is held in memory, where it is read
// as if it had been stored, and is offered again at each later write.

import { batch, signal } from "@preact/signals";

/** The number is the format. What a release has stored must open in every later one. */
export const PREFIX = "harm-workbench/1/";

/** By key. `null` is a value that is to be removed. */
const unstored = new Map<string, string | null>();

/** So that a value is the same object for as long as its JSON is the same. */
const parsed = new Map<string, { json: string; value: unknown }>();

/** It is made anew at each write, by any tab. Whatever reads through it is then worked out again. */
const latest = signal({ jsonAt, allKeys });
addEventListener("storage", announceWrite);

/** Whether a reload would lose something. */
export const hasUnstored = signal(false);

/** Gives `undefined` if the value is missing, or if `parse` throws. */
export function readStored<T>(
  key: string,
  parse: (json: unknown) => T,
): T | undefined {
  const json = latest.value.jsonAt(key);
  if (json === null) return undefined;
  if (parsed.get(key)?.json !== json) {
    parsed.set(key, { json, value: attempt(() => parse(JSON.parse(json))) });
  }
  return parsed.get(key)?.value as T | undefined;
}

/** `undefined` removes the value. */
export function writeStored(key: string, value: unknown): void {
  unstored.set(key, value === undefined ? null : JSON.stringify(value));
  // Removing comes first, since it may make room.
  const waiting = [...unstored].sort(
    ([, a], [, b]) => (a?.length ?? 0) - (b?.length ?? 0),
  );
  for (const [each, json] of waiting) {
    attempt(() => {
      if (json === null) localStorage.removeItem(PREFIX + each);
      else localStorage.setItem(PREFIX + each, json);
      unstored.delete(each);
    });
  }
  announceWrite();
}

export function storedKeysStartingWith(start: string): string[] {
  return latest.value.allKeys().filter((key) => key.startsWith(start));
}

/** Gives `undefined` in place of throwing, as any use of a storage that is switched off does. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function jsonAt(key: string): string | null {
  const held = unstored.get(key);
  if (held !== undefined) return held;
  return attempt(() => localStorage.getItem(PREFIX + key)) ?? null;
}

function allKeys(): string[] {
  const stored = (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...stored, ...unstored.keys()])];
}

function announceWrite(): void {
  batch(() => {
    hasUnstored.value = [...unstored.values()].some((json) => json !== null);
    latest.value = { jsonAt, allKeys };
  });
}
