// `node order.js FILE` names a module's functions so that, in the order of those names, each is like the ones
// just before it. gzip sees only 32 KB back, and gains about a twentieth once `wasm-opt` has sorted them so.

import { Buffer } from "node:buffer";
import { appendFileSync, readFileSync } from "node:fs";
import { argv } from "node:process";

const [WINDOW, PHRASE, TOO_COMMON] = [30_000, 8, 150];
const [CUSTOM_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 10, 1];

function bodiesOf(bytes) {
  let at = 8;
  const number = (shift = 0, byte = bytes[at++]) =>
    ((byte & 127) << shift) | (byte & 128 ? number(shift + 7) : 0);
  const sized = (size = number()) => bytes.subarray(at, (at += size));
  while (bytes[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, () => sized());
}

/** Takes next whichever function has the greatest share of its phrases in the window. */
function ranks(bodies) {
  const phrases = new Map();
  const functions = bodies.map((body) => ({
    size: body.length,
    phrases: new Set(),
    shared: 0,
    rank: -1,
  }));
  for (const [index, own] of functions.entries()) {
    const text = bodies[index].toString("latin1");
    for (let at = 0; at + PHRASE <= text.length; at++) {
      const key = text.slice(at, at + PHRASE);
      const phrase = phrases.get(key) ?? { users: [], inWindow: 0 };
      if (phrase.users.length === 0) phrases.set(key, phrase);
      if (!own.phrases.has(phrase)) phrase.users.push(own);
      own.phrases.add(phrase);
    }
  }
  const move = (own, by) => {
    for (const phrase of own.phrases) {
      const turns = (phrase.inWindow += by) === Math.max(by, 0);
      if (turns && phrase.users.length < TOO_COMMON)
        for (const user of phrase.users) user.shared += by;
    }
    return by * own.size;
  };
  const share = (own) =>
    own.rank < 0 ? own.shared / (own.phrases.size + 20) : -1;
  const window = [];
  for (let rank = 0, size = 0; rank < functions.length; rank++) {
    const next = functions.reduce((best, own) =>
      share(own) > share(best) ? own : best,
    );
    next.rank = rank;
    window.push(next);
    size += move(next, 1);
    while (size > WINDOW && window.length > 1) size += move(window.shift(), -1);
  }
  return functions.map(({ rank }) => rank);
}

const leb = (number) =>
  number < 128 ? [number] : [(number & 127) | 128, ...leb(number >> 7)];
const withSize = (bytes) => [...leb(bytes.length), ...bytes];

const bytes = readFileSync(argv[2]);
const imported = WebAssembly.Module.imports(
  new WebAssembly.Module(bytes),
).filter(({ kind }) => kind === "function");
const order = ranks(bodiesOf(bytes));
const names = order.flatMap((rank, at) => [
  ...leb(imported.length + at),
  ...withSize(Buffer.from(`f${1e6 + rank}`)),
]);
const section = [
  ...withSize(Buffer.from("name")),
  FUNCTION_NAMES,
  ...withSize([...leb(order.length), ...names]),
];
appendFileSync(argv[2], Buffer.from([CUSTOM_SECTION, ...withSize(section)]));
