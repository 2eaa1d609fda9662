// The Odds view: the odds of the scenario's measures, beside the settings that move them.

import { clsx } from "clsx";
import type { Report } from "harm-wasm";
import { useMemo } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import { asTitle } from "../format.ts";
import { Questions } from "../questions/questions.tsx";
import { editWork, opened, work } from "../work/open-work.ts";
import { withLine } from "../work/work.ts";
import { BestPlay } from "./best-play.tsx";
import { Charts } from "./charts.tsx";
import { PlaythroughCard } from "./playthrough.tsx";
import { Settings } from "./settings.tsx";
import { latestOdds, solved, solvingProblems } from "./solving.ts";
import { Summary, dimmingClass } from "./summary.tsx";

/** The rest are listed under the editors. */
const MAX_PROBLEMS = 3;

export function Odds() {
  const answer = solved.value?.answer;
  const suggestions =
    answer && "suggestions" in answer ? answer.suggestions : undefined;
  const odds = latestOdds.value;
  const problems = solvingProblems.value.slice(0, MAX_PROBLEMS);
  return (
    <div class="odds">
      <Summary odds={odds} />
      <div class="charts">
        {suggestions && <MeasureSuggestions names={suggestions} />}
        {!suggestions && problems.length > 0 && (
          <Problems problems={problems} />
        )}
        {odds && <Plots report={odds.report} />}
        {odds && <BestPlay report={odds.report} />}
        <PlaythroughCard odds={odds} mustOpen={suggestions !== undefined} />
        {odds && <Questions odds={odds} />}
      </div>
      <Settings />
    </div>
  );
}

function Plots({ report }: { report: Report }) {
  const { baseline } = opened.value;
  // Every keystroke dims the charts, and should not redraw them too.
  const charts = useMemo(
    () => <Charts report={report} baseline={baseline} />,
    [report, baseline],
  );
  return <div class={clsx("plots", dimmingClass())}>{charts}</div>;
}

function MeasureSuggestions({ names }: { names: string[] }) {
  return (
    <div class="card">
      <p>
        This scenario measures nothing yet. Add a <code>measure</code> line, to
        see the odds of something at the end.
      </p>
      <p class="chips">
        {names.map((name) => (
          <button
            onClick={() => editWork(withLine(work.value, `measure ${name}`))}
          >
            {asTitle(name)}
          </button>
        ))}
      </p>
    </div>
  );
}
