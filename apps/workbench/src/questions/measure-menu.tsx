// Picks one of a report's measures, among those that suit a question.

import type { Measure, Report } from "harm-wasm";
import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";

import { asTitle } from "../format.ts";

interface MeasureMenu {
  /** The first until another is picked. There is none if no measure suits. */
  name: string | undefined;
  menu: ComponentChild;
}

export function useMeasureMenu(
  report: Report,
  suits: (measure: Measure) => boolean,
): MeasureMenu {
  const [picked, setPicked] = useState("");
  const names = Object.entries(report.measures)
    .filter(([, measure]) => suits(measure))
    .map(([name]) => name);
  const name = names.includes(picked) ? picked : names[0];
  const menu = (
    <select
      value={name}
      onChange={(event) => setPicked(event.currentTarget.value)}
    >
      {names.map((each) => (
        <option value={each}>{asTitle(each)}</option>
      ))}
    </select>
  );
  return { name, menu };
}
