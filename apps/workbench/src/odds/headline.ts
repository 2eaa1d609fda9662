// A measure as one figure: its chance, its mean, or its likeliest value.

import type { Measure, Report } from "harm-wasm";

import { DAY, HOUR, MINUTE } from "../durations.ts";
import { CERTAIN, formatPercent, withSpaces } from "../format.ts";
import { type Unit, findMeasure, unitOf } from "./measures.ts";

/** Two figures that are this close differ only by the solver's rounding. */
const NO_DIFFERENCE = 1e-12;

export interface Headline {
  figure: string;
  /** A few words on what the figure is. */
  caption: string;
}

/** One number that can be read off a measure, and so off the baseline's too. */
interface Reading {
  caption: string;
  unit: Unit;
  of: (measure: Measure) => number | undefined;
}

export function headline(report: Report, measure: Measure): Headline {
  if (neverEnds(report)) {
    return { figure: "No end", caption: "play never gets as far as this" };
  }
  if (measure.given === 0) {
    return { figure: "None", caption: "its condition never holds" };
  }
  const reading = readingOf(report, measure);
  const amount = reading?.of(measure);
  if (!reading || amount === undefined) {
    return { figure: "No mean", caption: "it may never end" };
  }
  return {
    figure: formatAmount(reading.unit, amount),
    caption: reading.caption,
  };
}

/** What the same figure was in the baseline, and how it has moved. */
export function comparison(
  report: Report,
  name: string,
  baseline: Report,
): { was: string; move?: string } {
  const now = findMeasure(report, name);
  const before = findMeasure(baseline, name);
  if (!now || !before) return { was: "not in the baseline" };

  const reading = neverEnds(report) ? undefined : readingOf(report, now);
  const amount = reading?.of(now);
  const isAlike =
    unitOf(now) === unitOf(before) &&
    !neverEnds(baseline) &&
    before.given !== 0;
  const earlier = isAlike ? reading?.of(before) : undefined;
  if (!reading || amount === undefined || earlier === undefined) {
    const { figure, caption } = headline(baseline, before);
    return { was: `was ${figure} (${caption})` };
  }
  return {
    was: `was ${formatAmount(reading.unit, earlier)}`,
    move: describeMove(reading.unit, amount - earlier),
  };
}

function readingOf(report: Report, measure: Measure): Reading | undefined {
  const unit = unitOf(measure);
  if (measure.mean !== null) {
    const ofChance = report.never_ends ? "chance that play ends so" : "chance";
    const caption = unit === "chance" ? ofChance : "on average";
    return { caption, unit, of: ({ mean }) => mean ?? undefined };
  }
  if (measure.mean_if_ends !== undefined) {
    return {
      caption: "on average, if play ends",
      unit,
      of: ({ mean, mean_if_ends }) => mean_if_ends ?? mean ?? undefined,
    };
  }

  const [likeliest] = Object.entries(measure.distribution).sort(
    ([, a], [, b]) => b - a,
  );
  if (!likeliest || measure.beyond !== undefined) return undefined;
  const [value] = likeliest;
  return {
    caption: `${withSpaces(value) || "empty"}, the likeliest`,
    unit: "chance",
    of: ({ distribution }) =>
      new Map(Object.entries(distribution)).get(value) ?? 0,
  };
}

export function neverEnds({ never_ends = 0 }: Report): boolean {
  return never_ends >= CERTAIN;
}

function describeMove(unit: Unit, difference: number): string {
  if (Math.abs(difference) < NO_DIFFERENCE) return "no change";
  const direction = difference > 0 ? "▲ up" : "▼ down";
  return `${direction} ${formatAmount(unit, Math.abs(difference)).replace("%", " points")}`;
}

/** Writes a mean, or the like, in a measure's own terms. */
export function formatAmount(unit: Unit, amount: number): string {
  if (unit === "chance") return formatPercent(amount);
  if (unit === "seconds") return formatSeconds(amount);
  return amount.toFixed(2).replace(/^-(?=0\.00$)/, "");
}

function formatSeconds(seconds: number): string {
  const size = Math.abs(seconds);
  if (size >= DAY) return `${(seconds / DAY).toFixed(2)} days`;
  if (size >= HOUR) return `${(seconds / HOUR).toFixed(2)} hours`;
  if (size >= MINUTE) return `${(seconds / MINUTE).toFixed(2)} min`;
  return `${seconds.toFixed(2)} s`;
}
