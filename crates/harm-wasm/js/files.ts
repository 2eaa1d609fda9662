// Supplies the files that a request turns out to need, since the module reads none itself.

import { HarmError } from "./error.js";
import type { Loading } from "./types/index.js";

/**
 * Makes an attempt, and makes it again with each file whose lack it fails for.
 * `attempt` gets the request without `read`, and with what has been read in `files`.
 */
export function withFiles<T>(
  { read, ...request }: Loading,
  attempt: (request: Loading) => T,
): T {
  for (;;) {
    try {
      return attempt(request);
    } catch (thrown) {
      if (!(thrown instanceof HarmError)) throw thrown;
      const [path] = thrown.missing_files;
      if (path === undefined) throw thrown;
      const text = readIfThere(path, read);
      if (text === undefined) throw thrown;
      request.files = { ...request.files, [path]: text };
    }
  }
}

function readIfThere(path: string, read: Loading["read"]): string | undefined {
  try {
    return read?.(path);
  } catch (thrown) {
    // harm's own error says where the path was written, which Node's does not.
    if (isNoSuchFile(thrown)) return undefined;
    throw thrown;
  }
}

function isNoSuchFile(thrown: unknown): boolean {
  return (
    thrown instanceof Error && "code" in thrown && thrown.code === "ENOENT"
  );
}
