// JSON in the browser's local storage. That may be full or switched off, so nothing here throws.

/** The number is the format. What a release has stored must open in every later one. */
const PREFIX = "harm-workbench/1/";

/** Gives `undefined` if the value is missing or damaged. */
export function readStored(key: string): unknown {
  try {
    const json = localStorage.getItem(PREFIX + key);
    return json === null ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Says whether the value was stored. */
export function writeStored(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function removeStored(key: string): void {
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Storage is switched off, so there is nothing to remove.
  }
}

export function storedKeysStartingWith(start: string): string[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
