// A report as rows of figures, ready to be charted or tabled.

import type { Measure, Report } from "harm-wasm";

import { spaced, title } from "../words.ts";

export interface Series {
  kind: "line" | "bar";
  title: string;
  /** What the labels are. */
  across: string;
  labels: string[];
  now: number[];
  before: number[] | undefined;
}

const MOST_BARS = 100;
const SECONDS: Record<string, number> = { s: 1, min: 60, h: 3600, day: 86_400 };

/** Whether it has a mean, if only among the plays that end. */
export function hasMean(measure: Measure): boolean {
  return measure.mean !== null || measure.mean_if_ends !== undefined;
}

export function isChance(measure: Measure): boolean {
  return measure.mean !== null && "true" in measure.distribution;
}

export function isDuration(measure: Measure): boolean {
  return (
    hasMean(measure) &&
    !isChance(measure) &&
    Object.keys(measure.distribution).some((key) => isNaN(+key))
  );
}

/** A measure may have any name, `constructor` too. */
export function measureOf(
  report: Report | undefined,
  name: string,
): Measure | undefined {
  return report && Object.hasOwn(report.measures, name)
    ? report.measures[name]
    : undefined;
}

function size(key: string): number {
  const parts = Array.from(key.matchAll(/(\d+)(s|min|h|day)?/g));
  const sum = parts.reduce(
    (sum, [, count, unit = "s"]) => sum + Number(count) * (SECONDS[unit] ?? 1),
    0,
  );
  return key.startsWith("-") ? -sum : sum;
}

/** The values in order, with any whole numbers between them that cannot come up. */
function values(measures: Measure[]): string[] {
  const keys = [
    ...new Set(
      measures.flatMap(({ distribution }) => Object.keys(distribution)),
    ),
  ];
  if (keys.every((key) => /^-?\d+$/.test(key))) {
    const [low = 0, high = low] = [
      keys.sort((a, b) => +a - +b)[0],
      keys.at(-1),
    ].map(Number);
    return high - low < MOST_BARS
      ? Array.from({ length: high - low + 1 }, (_, at) => String(low + at))
      : keys;
  }
  return measures.every(isDuration)
    ? keys.sort((a, b) => size(a) - size(b))
    : keys;
}

export function distribution(
  name: string,
  now: Measure,
  before: Measure | undefined,
): Series {
  const all = values(before ? [now, before] : [now]);
  const each = Math.ceil(all.length / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(all.length / each) }, (_, at) =>
    all.slice(at * each, (at + 1) * each),
  );
  const hasMore = [now, before].some(
    (measure) => (measure?.beyond ?? 0) >= 0.00005,
  );
  const chances = ({ distribution, beyond }: Measure) => {
    const chance = new Map(Object.entries(distribution));
    const heights = bars.map((keys) =>
      keys.reduce((sum, key) => sum + (chance.get(key) ?? 0), 0),
    );
    return hasMore ? [...heights, beyond ?? 0] : heights;
  };
  const labels = bars.map((keys) =>
    spaced([...new Set([keys[0], keys.at(-1)])].join(" to ")),
  );
  if (hasMore) labels.push("more");
  return {
    kind: "bar",
    title: title(name),
    across: "Value",
    labels,
    now: chances(now),
    before: before && chances(before),
  };
}

export function survival(
  now: Report,
  before: Report | undefined,
): Series | undefined {
  if (!now.ended_by_round) return undefined;
  const curves = [now.ended_by_round, before?.ended_by_round ?? []];
  // Past where each curve has all but settled, there is nothing to see.
  const settled = (ended: number[]) =>
    ended.findIndex((chance) => (ended.at(-1) ?? 0) - chance < 0.001);
  const last = Math.max(
    1,
    ...curves.map((ended) =>
      ended.length > 21 ? settled(ended) : ended.length - 1,
    ),
  );
  const rounds = Array.from({ length: last + 1 }, (_, round) => round);
  const going = (ended: number[]) =>
    rounds.map((round) => 1 - (ended[round] ?? ended.at(-1) ?? 0));
  return {
    kind: "line",
    title: "Still going after each round",
    across: "Round",
    labels: rounds.map(String),
    now: going(now.ended_by_round),
    before: before?.ended_by_round && going(before.ended_by_round),
  };
}

/** The true-or-false measures side by side. */
export function chances(now: Report, before: Report | undefined): Series {
  const names = Object.entries(now.measures).flatMap(([name, measure]) =>
    isChance(measure) ? [name] : [],
  );
  const of = (report: Report) =>
    names.map((name) => measureOf(report, name)?.distribution.true ?? 0);
  return {
    kind: "bar",
    title: "Chances",
    across: "Measure",
    labels: names.map(title),
    now: of(now),
    before: before && of(before),
  };
}
