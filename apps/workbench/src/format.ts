// How names, values and figures are written for people.

import type { Value } from "harm-wasm";
import "harm-wasm/nobody";

/** Any chance below this would be rounded to 0.00%. */
export const LEAST_VISIBLE_CHANCE = 0.00005;

// A chance this near to 0 or to 1 differs from it only by the solver's rounding.
const IMPOSSIBLE = 1e-12;
export const CERTAIN = 1 - 1e-9;

/** The `Ada.` of `Ada.dead`. */
const CHARACTER_PREFIX = /^([\p{L}\p{N}_]+)\.(?=\p{L})/u;

export function withSpaces(name: string): string {
  return name.replaceAll("_", " ");
}

/** `light_divisor` becomes "Light divisor", and `ada.dead` becomes "Ada: dead". */
export function asTitle(name: string): string {
  const words = withSpaces(name.replace(CHARACTER_PREFIX, "$1: "));
  return words.replace(/^./u, (first) => first.toUpperCase());
}

export function formatValue(value: Value): string {
  if (value === null) return "nobody";
  if (Array.isArray(value)) return value.map(formatValue).join(", ") || "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  return withSpaces(String(value));
}

/** Only what is impossible reads 0.00%, and only what is certain reads 100.00%. */
export function formatPercent(chance: number): string {
  if (chance > IMPOSSIBLE && chance < LEAST_VISIBLE_CHANCE) return "<0.01%";
  if (chance > 1 - LEAST_VISIBLE_CHANCE && chance < CERTAIN) return ">99.99%";
  return `${(Math.max(0, chance) * 100).toFixed(2)}%`;
}

/** It is often far too small for a percentage. */
export function describeRemainder(chance: number): string {
  return `A chance of at most ${chance.toExponential(1)} lies past where a die or a counter was cut off.`;
}

/** "1 playing", or "2,000 playings". */
export function formatCount(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${plural(thing, count)}`;
}

export function plural(thing: string, count: Value): string {
  return count === 1 ? thing : `${thing}s`;
}

export function errorMessage(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
