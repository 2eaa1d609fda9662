// A measure as one figure: its chance, its mean, or its likeliest value.

import type { Measure } from "harm-wasm";

import { DAY, HOUR, MINUTE } from "../durations.ts";
import { formatPercent, withSpaces } from "../format.ts";
import { isChance, isDuration } from "./measures.ts";

/** Two means that are this close differ only by the solver's rounding. */
const NO_DIFFERENCE = 1e-12;

export interface Headline {
  figure: string;
  /** A few words on what the figure is. */
  caption: string;
}

export function headline(measure: Measure): Headline {
  if (measure.mean !== null) {
    const caption = isChance(measure) ? "chance" : "on average";
    return { figure: formatAmount(measure, measure.mean), caption };
  }
  if (measure.given === 0) {
    return { figure: "None", caption: "its condition never holds" };
  }
  if (measure.mean_if_ends !== undefined) {
    return {
      figure: formatAmount(measure, measure.mean_if_ends),
      caption: "on average, if play ends",
    };
  }

  const [likeliest] = Object.entries(measure.distribution).sort(
    ([, a], [, b]) => b - a,
  );
  if (!likeliest || measure.beyond !== undefined) {
    return { figure: "No mean", caption: "it may never end" };
  }
  const [value, chance] = likeliest;
  return {
    figure: formatPercent(chance),
    caption: `${withSpaces(value) || "empty"}, the likeliest`,
  };
}

/** How the mean has moved from the baseline's. It is empty if the two cannot be compared. */
export function describeChange(now: Measure, before: Measure): string {
  if (now.mean === null || before.mean === null) return "";
  if (isChance(now) !== isChance(before)) return "";

  const distance = Math.abs(now.mean - before.mean);
  if (distance < NO_DIFFERENCE) return "no change";
  const direction = now.mean > before.mean ? "▲ up" : "▼ down";
  return `${direction} ${formatAmount(now, distance).replace("%", " points")}`;
}

/** Writes a mean, or the like, in the measure's own terms. */
export function formatAmount(measure: Measure, amount: number): string {
  if (isChance(measure)) return formatPercent(amount);
  if (isDuration(measure)) return formatSeconds(amount);
  return amount.toFixed(2);
}

function formatSeconds(seconds: number): string {
  const size = Math.abs(seconds);
  if (size >= DAY) return `${(seconds / DAY).toFixed(2)} days`;
  if (size >= HOUR) return `${(seconds / HOUR).toFixed(2)} hours`;
  if (size >= MINUTE) return `${(seconds / MINUTE).toFixed(2)} min`;
  return `${seconds.toFixed(2)} s`;
}
