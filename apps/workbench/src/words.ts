// How names, values and figures are written for people.

import type { Value } from "harm-wasm";

export function spaced(name: string): string {
  return name.replaceAll("_", " ");
}

export function title(name: string): string {
  const whose = name.replace(/^([\p{L}\p{N}_]+)\.(?=\p{L})/u, "$1: ");
  return spaced(whose).replace(/^./u, (first) => first.toUpperCase());
}

export function shown(value: Value): string {
  if (Array.isArray(value)) return value.map(shown).join(", ") || "none";
  return typeof value === "boolean"
    ? value
      ? "yes"
      : "no"
    : spaced(String(value));
}

/** Only what is impossible reads 0.00%, and only what is certain reads 100.00%. */
export function percent(chance: number): string {
  if (chance > 1e-12 && chance < 0.00005) return "<0.01%";
  if (chance > 0.99995 && chance < 1 - 1e-9) return ">99.99%";
  return `${(Math.max(0, chance) * 100).toFixed(2)}%`;
}

export function counted(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

export function reason(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
