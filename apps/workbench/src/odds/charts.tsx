// Which charts a report gets, and in what order.

import { Paged } from "../paged.tsx";
import { Chart } from "./chart.tsx";
import { neverEnds } from "./headline.ts";
import { findMeasure, isChance } from "./measures.ts";
import {
  type Reports,
  type Series,
  byRoundSeries,
  chancesSeries,
  distributionSeries,
  survivalSeries,
} from "./series.ts";

/** A loop that is still going with more than this chance has all but never stopped. */
const ALMOST_SURELY = 0.99;

export function Charts({ report, baseline }: Reports) {
  const curve = survivalSeries({ report, baseline });
  const spreads = Object.entries(report.measures).filter(
    ([, measure]) =>
      !isChance(measure) && Object.keys(measure.distribution).length > 0,
  );
  const overTime = Object.entries(report.measures).flatMap(
    ([name, measure]) =>
      byRoundSeries(name, measure, findMeasure(baseline, name)) ?? [],
  );
  const hasOnlyChances =
    !curve &&
    spreads.length === 0 &&
    !neverEnds(report) &&
    Object.values(report.measures).some(isChance);
  // A flat curve says little, so it comes last.
  return (
    <>
      {curve && !isFlat(curve) && <Chart series={curve} />}
      {hasOnlyChances && <Chart series={chancesSeries({ report, baseline })} />}
      <Paged items={overTime} pageSize={6}>
        {(series) => <Chart key={series.title} series={series} />}
      </Paged>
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
  return [...now, ...before].every((chance) => (chance ?? 1) > ALMOST_SURELY);
}
