// The first few figures, in small. On a narrow screen the odds are far from what changes them, so
// these stay in sight.

import { clsx } from "clsx";

import { asTitle, formatPercent } from "../format.ts";
import { headline } from "./headline.ts";
import { latestOdds, solved } from "./solving.ts";

const MAX_MEASURES = 3;

export function Ticker() {
  const report = latestOdds.value?.report;
  if (!report) return <p class="ticker" />;
  const measures = Object.entries(report.measures);
  return (
    <p
      class={clsx("ticker", solved.value?.failure && "stale")}
      aria-hidden="true"
    >
      {measures.slice(0, MAX_MEASURES).map(([name, measure]) => (
        <span>
          {asTitle(name)}{" "}
          <b>
            {report.trials && "≈"}
            {headline(report, measure).figure}
          </b>
        </span>
      ))}
      {report.never_ends && (
        <span>
          No end <b>{formatPercent(report.never_ends)}</b>
        </span>
      )}
    </p>
  );
}
