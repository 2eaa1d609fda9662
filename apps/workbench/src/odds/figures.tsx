// Each measure as one figure: its chance, or its mean.

import type { Measure, Report } from "harm-wasm";

import { Some } from "../some.tsx";
import { percent, spaced, title } from "../words.ts";
import { isChance, isDuration, measureOf } from "./series.ts";

const UNITS = [
  ["days", 86_400],
  ["hours", 3600],
  ["min", 60],
] as const;

function amount(measure: Measure, value: number): string {
  if (isChance(measure)) return percent(value);
  if (!isDuration(measure)) return value.toFixed(2);
  const [unit, size] = UNITS.find(([, size]) => Math.abs(value) >= size) ?? [
    "s",
    1,
  ];
  return `${(value / size).toFixed(2)} ${unit}`;
}

export function headline(measure: Measure): { figure: string; gloss: string } {
  if (measure.mean !== null)
    return {
      figure: amount(measure, measure.mean),
      gloss: isChance(measure) ? "chance" : "on average",
    };
  if (measure.mean_if_ends !== undefined)
    return {
      figure: amount(measure, measure.mean_if_ends),
      gloss: "on average, if play ends",
    };
  const [likeliest] = Object.entries(measure.distribution).sort(
    (a, b) => b[1] - a[1],
  );
  if (!likeliest || measure.beyond !== undefined)
    return { figure: "No mean", gloss: "it may never end" };
  return {
    figure: percent(likeliest[1]),
    gloss: `${spaced(likeliest[0]) || "empty"}, the likeliest`,
  };
}

function shift(now: Measure, before: Measure): string {
  if (
    now.mean === null ||
    before.mean === null ||
    isChance(now) !== isChance(before)
  )
    return "";
  const by = Math.abs(now.mean - before.mean);
  if (by < 1e-12) return "no change";
  return `${now.mean > before.mean ? "▲ up" : "▼ down"} ${amount(now, by).replace("%", " points")}`;
}

export function Figures({
  report,
  baseline,
}: {
  report: Report;
  baseline: Report | undefined;
}) {
  return (
    <div class="figures">
      <Some of={Object.entries(report.measures)} most={12}>
        {([name, measure]) => {
          const [{ figure, gloss }, before] = [
            headline(measure),
            measureOf(baseline, name),
          ];
          return (
            <div
              class={isChance(measure) ? "figure card chance" : "figure card"}
              role="group"
              aria-label={name}
            >
              <h3>{title(name)}</h3>
              <p>
                <strong>{figure}</strong> <span class="faint">{gloss}</span>
              </p>
              {report.never_ends && (
                <p class="faint">No end: {percent(report.never_ends)}</p>
              )}
              {measure.ci95 && (
                <p class="faint">
                  95% sure:{" "}
                  {measure.ci95.map((end) => amount(measure, end)).join(" to ")}
                </p>
              )}
              {before && (
                <p class="before">
                  was {headline(before).figure} <b>{shift(measure, before)}</b>
                  {baseline?.never_ends &&
                    ` (no end: ${percent(baseline.never_ends)})`}
                </p>
              )}
            </div>
          );
        }}
      </Some>
    </div>
  );
}
