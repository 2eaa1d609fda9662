// Carries requests into the WebAssembly module, and failures out of it.

import load, { type InitInput, initSync } from "./module/harm.js";
import type { Failure, Loading, Problem } from "./types.js";

/** What every call throws when it has no answer. Nothing has changed. */
export class HarmError extends Error implements Failure {
  override readonly name = "HarmError";
  readonly kind: Failure["kind"];
  readonly problems: Problem[];
  readonly missing_files: string[];

  constructor(failure: Failure) {
    super(failure.message);
    this.kind = failure.kind;
    this.problems = failure.problems;
    this.missing_files = failure.missing_files;
  }
}

let ready = false;

/**
 * Fetches and starts the WebAssembly module: by default, the one beside this file.
 * A browser must await it before any other call. In Node it has been done already.
 */
export async function init(
  from?: InitInput | Promise<InitInput>,
): Promise<void> {
  await load(from === undefined ? undefined : { module_or_path: from });
  ready = true;
}

export function start(module: BufferSource): void {
  initSync({ module });
  ready = true;
}

export function send<T>(request: object, receiver: (json: string) => T): T {
  if (!ready)
    throw new Error("harm-wasm has not started: `await init()` first");
  try {
    return receiver(JSON.stringify(request, spell));
  } catch (thrown) {
    throw typeof thrown === "string"
      ? new HarmError(JSON.parse(thrown) as Failure)
      : thrown;
  }
}

function spell(key: string, value: unknown): unknown {
  // JSON would write these as `null`, which means "not given".
  if (typeof value === "number" && !Number.isFinite(value))
    throw new RangeError(`\`${key}\` is ${value}`);
  return typeof value === "bigint" ? value.toString() : value;
}

/** Tries again with each file that turns out to be needed, since the module reads none itself. */
export function withFiles<T>(
  { read, ...request }: Loading,
  attempt: (request: Loading) => T,
): T {
  for (;;) {
    try {
      return attempt(request);
    } catch (thrown) {
      const path =
        thrown instanceof HarmError ? thrown.missing_files[0] : undefined;
      const text = path === undefined ? undefined : readIfThere(path, read);
      if (path === undefined || text === undefined) throw thrown;
      request.files = { ...request.files, [path]: text };
    }
  }
}

function readIfThere(path: string, read: Loading["read"]): string | undefined {
  try {
    return read?.(path);
  } catch (thrown) {
    // harm's own error says where the path was written, which Node's does not.
    if (thrown instanceof Error && "code" in thrown && thrown.code === "ENOENT")
      return undefined;
    throw thrown;
  }
}

/** Small enough to survive `JSON.parse`, so that a playthrough can be repeated from its `seed`. */
export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 48);
}
