// A work in a link's fragment: `#v1.`, then its JSON, deflated (zlib) and in URL-safe base64.

import { MOST_TEXT, type Work, asWork } from "./work.ts";

const FORMAT = 1;
const MOST_CHARACTERS = 200_000;

class LinkError extends Error {}

const DAMAGED = "This link is damaged, or was cut short. Ask for it again.";
const TOO_LARGE = "This link is too large to open. Ask for the files instead.";

export async function toFragment(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(
    Array.from(new Uint8Array(packed), (byte) =>
      String.fromCharCode(byte),
    ).join(""),
  );
  const fragment = `#v${FORMAT}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.size > MOST_TEXT || fragment.length > MOST_CHARACTERS) {
    throw new LinkError(
      "This work is too large for a link. Download its files and send those.",
    );
  }
  return fragment;
}

export async function fromFragment(fragment: string): Promise<Work> {
  if (fragment.length > MOST_CHARACTERS) throw new LinkError(TOO_LARGE);
  const [, format, base64] = /^#v(\d{1,9})\.(.*)$/.exec(fragment) ?? [];
  if (Number(format) > FORMAT) {
    throw new LinkError(
      `This link is in format ${Number(format)}, which needs a newer workbench than this one.`,
    );
  }
  if (Number(format) !== FORMAT || !base64) throw new LinkError(DAMAGED);
  try {
    const packed = Uint8Array.from(
      atob(base64.replaceAll("-", "+").replaceAll("_", "/")),
      (c) => c.charCodeAt(0),
    );
    return asWork(JSON.parse(await inflated(packed)));
  } catch (thrown) {
    throw thrown instanceof LinkError ? thrown : new LinkError(DAMAGED);
  }
}

/** A short link can inflate to a huge text, so inflating stops at the limit. */
async function inflated(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([packed])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const chunks = [];
  for (
    let size = 0, read = await reader.read();
    !read.done;
    read = await reader.read()
  ) {
    size += read.value.length;
    if (size > MOST_TEXT) throw new LinkError(TOO_LARGE);
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}
