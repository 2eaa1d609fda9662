// What kind of thing a measure is. A report does not say, so it is told from the figures.

import type { Measure, Report } from "harm-wasm";

/** What its figures count. Names have none. */
export type Unit = "chance" | "seconds" | "number" | "names";

export function unitOf(measure: Measure): Unit {
  if (isChance(measure)) return "chance";
  if (isDuration(measure)) return "seconds";
  return hasMean(measure) ? "number" : "names";
}

/** Whether it has a mean, if only among the plays that end. */
export function hasMean(measure: Measure): boolean {
  return measure.mean !== null || measure.mean_if_ends !== undefined;
}

/** Whether it is true or false. Its mean is then the chance of true. */
export function isChance(measure: Measure): boolean {
  return measure.mean !== null && "true" in measure.distribution;
}

export function isDuration(measure: Measure): boolean {
  if (!hasMean(measure) || isChance(measure)) return false;
  return Object.keys(measure.distribution).some((value) =>
    Number.isNaN(Number(value)),
  );
}

/** A measure may have any name, `constructor` too, so a plain look-up would not do. */
export function findMeasure(
  report: Report | undefined,
  name: string,
): Measure | undefined {
  if (!report || !Object.hasOwn(report.measures, name)) return undefined;
  return report.measures[name];
}
