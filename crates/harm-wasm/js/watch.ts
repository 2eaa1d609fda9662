// Tells a request's `watch` how a long call is going, and lets it cancel the call by throwing.

import * as wasm from "./module/harm.js";
import type { Progress } from "./types/index.js";

/**
 * An exception must not pass through the module, which could not then free its memory.
 * So it is held while the call is cancelled, and thrown again afterwards.
 */
export function callWatched(
  name: string,
  json: string,
  watch: (progress: Progress) => void,
): string {
  const held: unknown[] = [];
  const goesOn = (progress: string): boolean => {
    try {
      watch(JSON.parse(progress) as Progress);
      return true;
    } catch (thrown) {
      held.push(thrown);
      return false;
    }
  };
  try {
    return wasm.callWatched(name, json, { goesOn });
  } catch (thrown) {
    throw held.length > 0 ? new Cancelled(held[0]) : thrown;
  }
}

/** Carries what a `watch` threw past the code that turns the module's own failures into errors. */
export class Cancelled extends Error {
  constructor(readonly thrown: unknown) {
    super("cancelled");
  }
}
