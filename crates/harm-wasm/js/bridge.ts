// Starts the WebAssembly module, carries requests into it, and carries failures out.

import { HarmError } from "./error.js";
import load, { type InitInput, initSync } from "./module/harm.js";
import type { Failure } from "./types/index.js";

let isStarted = false;

/**
 * Fetches and starts the WebAssembly module: by default, the one beside this file.
 * A browser must await it before any other call. In Node it has been done already.
 */
export async function init(
  from?: InitInput | Promise<InitInput>,
): Promise<void> {
  await load(from === undefined ? undefined : { module_or_path: from });
  isStarted = true;
}

export function initFromBytes(module: BufferSource): void {
  initSync({ module });
  isStarted = true;
}

/** Gives a request, as JSON, to one of the module's functions. */
export function send<T>(request: object, receiver: (json: string) => T): T {
  if (!isStarted) {
    throw new Error("harm-wasm has not started: `await init()` first");
  }
  try {
    return receiver(JSON.stringify(request, toJsonValue));
  } catch (thrown) {
    // The module throws a failure as its JSON text.
    if (typeof thrown === "string") {
      throw new HarmError(JSON.parse(thrown) as Failure);
    }
    throw thrown;
  }
}

function toJsonValue(key: string, value: unknown): unknown {
  // JSON would write these as `null`, which means "not given".
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`\`${key}\` is ${value}`);
  }
  return typeof value === "bigint" ? value.toString() : value;
}
