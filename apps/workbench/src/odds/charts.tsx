// Which charts a report gets, and in what order.

import { Paged } from "../paged.tsx";
import { Chart } from "./chart.tsx";
import { findMeasure, isChance } from "./measures.ts";
import {
  type Reports,
  type Series,
  chancesSeries,
  distributionSeries,
  survivalSeries,
} from "./series.ts";

/** A loop that is still going with more than this chance has all but never stopped. */
const ALMOST_SURELY = 0.99;

export function Charts({ report, baseline }: Reports) {
  const curve = survivalSeries({ report, baseline });
  const spreads = Object.entries(report.measures).filter(
    ([, measure]) => !isChance(measure),
  );
  const hasOnlyChances = !curve && spreads.length === 0;
  // A flat curve says little, so it comes last.
  return (
    <>
      {curve && !isFlat(curve) && <Chart series={curve} />}
      {hasOnlyChances && <Chart series={chancesSeries({ report, baseline })} />}
      <Paged items={spreads} pageSize={6}>
        {([name, measure]) => (
          <Chart
            key={name}
            series={distributionSeries(
              name,
              measure,
              findMeasure(baseline, name),
            )}
          />
        )}
      </Paged>
      {curve && isFlat(curve) && <Chart series={curve} />}
    </>
  );
}

function isFlat({ now, before = [] }: Series): boolean {
  return [...now, ...before].every((chance) => chance > ALMOST_SURELY);
}
