// A work in a link's fragment: `#v1.`, then its JSON, deflated (zlib) and in URL-safe base64.
// Or some dice: `#dice.`, and then their text.

import { parseTask } from "./parse.ts";
import { type Task, goalOf } from "./project.ts";
import { MAX_TEXT_BYTES } from "./work.ts";

const FORMAT = 1;
const FRAGMENT = /^#v(?<format>\d{1,9})\.(?<base64>.*)$/;
const DICE_START = "#dice.";
const MAX_FRAGMENT_LENGTH = 200_000;

const DAMAGED = "This link is damaged, or was cut short. Ask for it again.";
const TOO_LARGE = "This link is too large to open. Ask for the files instead.";

/** An error whose message is written for the visitor. */
class LinkError extends Error {}

export function diceFragment(text: string): string {
  // A chat program would take a last `!` or `)` for the end of a sentence.
  const escaped = encodeURIComponent(text).replace(
    /[!'()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  );
  return DICE_START + escaped;
}

export function diceInFragment(fragment: string): string | undefined {
  if (!fragment.startsWith(DICE_START)) return undefined;
  try {
    return decodeURIComponent(fragment.slice(DICE_START.length));
  } catch {
    throw new LinkError(DAMAGED);
  }
}

export async function toFragment({
  work,
  strategy,
  caseName,
}: Task): Promise<string> {
  const contents = {
    ...work,
    strategy: goalOf(strategy) === undefined ? undefined : strategy,
    caseName: caseName || undefined,
  };
  const json = new Blob([JSON.stringify(contents)]);
  const fragment = `#v${FORMAT}.${toBase64Url(await deflate(json))}`;
  if (json.size > MAX_TEXT_BYTES || fragment.length > MAX_FRAGMENT_LENGTH) {
    throw new LinkError(
      "This work is too large for a link. Download its files and send those.",
    );
  }
  return fragment;
}

export async function fromFragment(fragment: string): Promise<Task> {
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new LinkError(TOO_LARGE);

  const parts = FRAGMENT.exec(fragment)?.groups;
  const format = Number(parts?.format);
  if (format > FORMAT) {
    throw new LinkError(
      `This link is in format ${format}, which needs a newer workbench than this one.`,
    );
  }
  if (format !== FORMAT || !parts?.base64) throw new LinkError(DAMAGED);

  try {
    const json = await inflate(fromBase64Url(parts.base64));
    return parseTask(JSON.parse(json));
  } catch (thrown) {
    throw thrown instanceof LinkError ? thrown : new LinkError(DAMAGED);
  }
}

async function deflate(text: Blob): Promise<Uint8Array> {
  const stream = text.stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** A short link can inflate to a huge text, so this reads in chunks and stops at the limit. */
async function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const chunks = [];
  let size = 0;
  for (;;) {
    const { done, value: chunk } = await reader.read();
    if (done) return new Blob(chunks).text();
    size += chunk.length;
    if (size > MAX_TEXT_BYTES) throw new LinkError(TOO_LARGE);
    chunks.push(chunk);
  }
}

function toBase64Url(bytes: Uint8Array): string {
  const characters = Array.from(bytes, (byte) => String.fromCharCode(byte));
  return btoa(characters.join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

function fromBase64Url(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
