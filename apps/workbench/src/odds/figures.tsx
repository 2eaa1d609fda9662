// A card for each measure, with its headline figure and what that was in the baseline.

import { clsx } from "clsx";
import type { Measure, Report } from "harm-wasm";

import { asTitle, formatPercent } from "../format.ts";
import { Paged } from "../paged.tsx";
import { comparison, formatAmount, headline, neverEnds } from "./headline.ts";
import { isChance, unitOf } from "./measures.ts";
import type { Reports } from "./series.ts";

export function Figures({
  report,
  baseline,
  titleOf = asTitle,
}: Reports & { titleOf?: (name: string) => string }) {
  return (
    <div class="figures">
      <Paged items={Object.entries(report.measures)} pageSize={12}>
        {([name, measure]) => (
          <Figure
            name={name}
            title={titleOf(name)}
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
  title: string;
  measure: Measure;
  report: Report;
  baseline: Report | undefined;
}

function Figure({ name, title, measure, report, baseline }: FigureProps) {
  const { figure, caption } = headline(report, measure);
  const interval = measure.ci95?.map((end) =>
    formatAmount(unitOf(measure), end),
  );
  const before = baseline && comparison(report, name, baseline);
  return (
    <div
      class={clsx("figure card", isChance(measure) && "chance")}
      role="group"
      aria-label={name}
    >
      <h3>{title}</h3>
      <p>
        <strong>{figure}</strong> <span class="faint">{caption}</span>
      </p>
      {report.never_ends && !neverEnds(report) && (
        <p class="faint">No end: {formatPercent(report.never_ends)}</p>
      )}
      {measure.given !== undefined && (
        <p class="faint">Among {formatPercent(measure.given)} of plays</p>
      )}
      {interval && <p class="faint">95% sure: {interval.join(" to ")}</p>}
      {before && (
        <p class="before">
          {before.was} <b>{before.move}</b>
          {baseline.never_ends &&
            before.move &&
            ` (no end: ${formatPercent(baseline.never_ends)})`}
        </p>
      )}
    </div>
  );
}
