// Draws a seed for a caller who gave none.

/** Few enough to survive `JSON.parse`, so that a playthrough can be repeated from its `seed`. */
const SEED_BITS = 48;

export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** SEED_BITS);
}
