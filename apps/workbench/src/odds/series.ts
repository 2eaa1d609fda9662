// A report as rows of figures, ready to be charted or tabled.

import type { Measure, Report } from "harm-wasm";

import { roughSeconds } from "../durations.ts";
import { LEAST_VISIBLE_CHANCE, asTitle, withSpaces } from "../format.ts";
import { range } from "../range.ts";
import { neverEnds } from "./headline.ts";
import {
  type Unit,
  findMeasure,
  isChance,
  isDuration,
  unitOf,
} from "./measures.ts";

/** The odds on show, and those that were pinned to compare them with. */
export interface Reports {
  report: Report;
  baseline: Report | undefined;
}

export interface Series {
  kind: "line" | "bar";
  title: string;
  /** What the labels are, such as "Round". */
  axis: string;
  labels: string[];
  unit: Unit;
  /** A figure for each label, or `null` where there is none. */
  now: (number | null)[];
  /** The same for the baseline, if there is one. */
  before: (number | null)[] | undefined;
}

const MAX_BARS = 100;
const WHOLE_NUMBER = /^-?\d+$/;

/** A curve of up to this many rounds is drawn whole. */
const SHORT_CURVE_ROUNDS = 20;

/** A longer one is cut where less than this chance is still to change. */
const SETTLED = 0.001;

/** The chance of each value of a measure. Where there are too many, neighbours share a bar. */
export function distributionSeries(
  name: string,
  now: Measure,
  pinned: Measure | undefined,
): Series {
  // One with no values would be drawn as if each had no chance.
  const before =
    pinned &&
    unitOf(pinned) === unitOf(now) &&
    Object.keys(pinned.distribution).length > 0
      ? pinned
      : undefined;
  const measures = before ? [now, before] : [now];
  const bars = groupIntoBars(orderedValues(measures));
  const hasMoreBar = measures.some(
    ({ beyond = 0 }) => beyond >= LEAST_VISIBLE_CHANCE,
  );

  function heights({ distribution, beyond = 0 }: Measure): number[] {
    const chances = new Map(Object.entries(distribution));
    const sums = bars.map((values) =>
      values.reduce((sum, value) => sum + (chances.get(value) ?? 0), 0),
    );
    return hasMoreBar ? [...sums, beyond] : sums;
  }

  const labels = bars.map(barLabel);
  if (hasMoreBar) labels.push("more");
  return {
    kind: "bar",
    title: asTitle(name),
    axis: "Value",
    unit: "chance",
    labels,
    now: heights(now),
    before: before && heights(before),
  };
}

function orderedValues(measures: Measure[]): string[] {
  const all = measures.flatMap(({ distribution }) => Object.keys(distribution));
  const values = [...new Set(all)];
  if (values.every((value) => WHOLE_NUMBER.test(value))) {
    return withGapsFilled(values.sort((a, b) => Number(a) - Number(b)));
  }
  if (measures.every(isDuration)) {
    return values.sort((a, b) => roughSeconds(a) - roughSeconds(b));
  }
  return values;
}

/** Adds the whole numbers in between, which cannot come up, if there is room for a bar each. */
function withGapsFilled(sorted: string[]): string[] {
  if (sorted.length === 0) return sorted;
  const lowest = Number(sorted[0]);
  const count = Number(sorted.at(-1)) - lowest + 1;
  if (count > MAX_BARS) return sorted;
  return range(count).map((offset) => String(lowest + offset));
}

function groupIntoBars(values: string[]): string[][] {
  const valuesPerBar = Math.ceil(values.length / MAX_BARS);
  const bars = [];
  for (let start = 0; start < values.length; start += valuesPerBar) {
    bars.push(values.slice(start, start + valuesPerBar));
  }
  return bars;
}

function barLabel(values: string[]): string {
  const first = values[0] ?? "";
  const last = values.at(-1) ?? "";
  return withSpaces(first === last ? first : `${first} to ${last}`);
}

/** The chance that the last loop is still going after each round, if it has an `until`. */
export function survivalSeries({
  report,
  baseline,
}: Reports): Series | undefined {
  const endedNow = report.ended_by_round;
  const endedBefore = baseline?.ended_by_round;
  if (!endedNow) return undefined;

  const lastRound = Math.max(
    1,
    lastRoundToDraw(endedNow),
    lastRoundToDraw(endedBefore ?? []),
  );
  const rounds = range(lastRound + 1);

  function stillGoing(ended: number[]): number[] {
    const inTheEnd = ended.at(-1) ?? 0;
    return rounds.map((round) => 1 - (ended[round] ?? inTheEnd));
  }

  return {
    kind: "line",
    title: "Still going after each round",
    axis: "Round",
    unit: "chance",
    labels: rounds.map(String),
    now: stillGoing(endedNow),
    before: endedBefore && stillGoing(endedBefore),
  };
}

function lastRoundToDraw(ended: number[]): number {
  const lastRound = ended.length - 1;
  if (lastRound <= SHORT_CURVE_ROUNDS) return lastRound;
  const inTheEnd = ended.at(-1) ?? 0;
  return ended.findIndex((chance) => inTheEnd - chance < SETTLED);
}

/** The true-or-false measures side by side. */
export function chancesSeries({ report, baseline }: Reports): Series {
  const names = Object.entries(report.measures)
    .filter(([, measure]) => isChance(measure))
    .map(([name]) => name);

  function chancesIn(source: Report): (number | null)[] {
    return names.map((name) => {
      const measure = findMeasure(source, name);
      return measure && isChance(measure) && !neverEnds(source)
        ? measure.mean
        : null;
    });
  }

  return {
    kind: "bar",
    title: "Chances",
    axis: "Measure",
    unit: "chance",
    labels: names.map(asTitle),
    now: chancesIn(report),
    before: baseline && chancesIn(baseline),
  };
}

/** A measure's mean after each round, up to where it has settled. */
export function byRoundSeries(
  name: string,
  now: Measure,
  pinned: Measure | undefined,
): Series | undefined {
  const means = now.by_round;
  if (!means) return undefined;
  const unit = unitOf(now);
  const earlier =
    pinned && unitOf(pinned) === unit ? pinned.by_round : undefined;
  const rounds = range(
    Math.max(roundsToDraw(means), roundsToDraw(earlier ?? [])),
  );
  // A loop with a count has no figure past its last round.
  const over = (figures: (number | null)[]) =>
    rounds.map((round) => figures[round] ?? null);
  return {
    kind: "line",
    title: `${asTitle(name)}, ${unit === "chance" ? "its chance" : "on average"} after each round`,
    axis: "Round",
    unit,
    labels: rounds.map(String),
    now: over(means),
    before: earlier && over(earlier),
  };
}

function roundsToDraw(means: (number | null)[]): number {
  if (means.length <= SHORT_CURVE_ROUNDS + 1) return means.length;
  const last = means.at(-1) ?? 0;
  const distances = means.map((mean) => Math.abs((mean ?? last) - last));
  const settled = SETTLED * Math.max(...distances);
  return Math.min(
    means.length,
    distances.findLastIndex((distance) => distance > settled) + 2,
  );
}

/** The chance of each value or more. Where values share a bar, it is that of the bar's first. */
export function atLeastSeries(exactly: Series): Series {
  let rest = exactly.now.reduce<number>(
    (sum, chance) => sum + (chance ?? 0),
    0,
  );
  const now = exactly.now.map((chance) => {
    const atLeast = rest;
    rest -= chance ?? 0;
    return Math.min(1, atLeast);
  });
  const labels = exactly.labels.map((label) => label.replace(/ to .*/, ""));
  return { ...exactly, title: `${exactly.title}, at least`, labels, now };
}
