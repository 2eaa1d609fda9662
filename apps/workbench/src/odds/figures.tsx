// A card for each measure, with its headline figure and what that was in the baseline.

import { clsx } from "clsx";
import type { Measure, Report } from "harm-wasm";

import { asTitle, formatPercent } from "../format.ts";
import { Paged } from "../paged.tsx";
import { describeChange, formatAmount, headline } from "./headline.ts";
import { findMeasure, isChance } from "./measures.ts";
import type { Reports } from "./series.ts";

export function Figures({ report, baseline }: Reports) {
  return (
    <div class="figures">
      <Paged items={Object.entries(report.measures)} pageSize={12}>
        {([name, measure]) => (
          <Figure
            name={name}
            measure={measure}
            report={report}
            baseline={baseline}
          />
        )}
      </Paged>
    </div>
  );
}

interface FigureProps {
  name: string;
  measure: Measure;
  report: Report;
  baseline: Report | undefined;
}

function Figure({ name, measure, report, baseline }: FigureProps) {
  const { figure, caption } = headline(measure);
  const interval = measure.ci95?.map((end) => formatAmount(measure, end));
  const before = findMeasure(baseline, name);
  return (
    <div
      class={clsx("figure card", isChance(measure) && "chance")}
      role="group"
      aria-label={name}
    >
      <h3>{asTitle(name)}</h3>
      <p>
        <strong>{figure}</strong> <span class="faint">{caption}</span>
      </p>
      {report.never_ends && (
        <p class="faint">No end: {formatPercent(report.never_ends)}</p>
      )}
      {measure.given !== undefined && (
        <p class="faint">Among {formatPercent(measure.given)} of plays</p>
      )}
      {interval && <p class="faint">95% sure: {interval.join(" to ")}</p>}
      {before && (
        <p class="before">
          was {headline(before).figure} <b>{describeChange(measure, before)}</b>
          {baseline?.never_ends &&
            ` (no end: ${formatPercent(baseline.never_ends)})`}
        </p>
      )}
    </div>
  );
}
