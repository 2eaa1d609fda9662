// The Odds view: the odds of the scenario's measures, beside the settings that move them.

import { clsx } from "clsx";
import type { Report } from "harm-wasm";
import { useMemo } from "preact/hooks";

import { outline } from "../edit/checking.ts";
import { Problems } from "../edit/problems.tsx";
import { asTitle } from "../format.ts";
import { editWork, work } from "../work/open-work.ts";
import { withScenarioText } from "../work/work.ts";
import { BestPlay } from "./best-play.tsx";
import { Charts } from "./charts.tsx";
import { PlaythroughCard } from "./playthrough.tsx";
import { Settings } from "./settings.tsx";
import { baseline, latestReport, solved } from "./solving.ts";
import { Summary, dimmingClass } from "./summary.tsx";

/** The rest are listed under the editors. */
const MAX_PROBLEMS = 3;
const MAX_SUGGESTED_TRACKS = 12;

export function Odds() {
  const hasNoMeasure = failedForLackOfMeasure();
  const report = hasNoMeasure ? undefined : latestReport.value;
  return (
    <div class="odds">
      <Summary report={report} />
      <div class="charts">
        {hasNoMeasure ? (
          <MeasureSuggestions />
        ) : (
          <SolvingProblems report={report} />
        )}
        {report && <Plots report={report} />}
        {report && <BestPlay report={report} />}
        <PlaythroughCard mustOpen={hasNoMeasure} />
      </div>
      <Settings />
    </div>
  );
}

/** That failure is at no place in the texts, and the scenario has no `measure` outside comments. */
function failedForLackOfMeasure(): boolean {
  const failure = solved.value?.failure;
  if (!failure || failure.problems.some(({ at }) => at)) return false;
  const withoutComments = work.value.scenario.text.replace(/#.*/g, "");
  return !/\bmeasure\b/i.test(withoutComments);
}

function SolvingProblems({ report }: { report: Report | undefined }) {
  const failure = solved.value?.failure;
  if (failure) {
    return <Problems problems={failure.problems.slice(0, MAX_PROBLEMS)} />;
  }
  if (report?.missed_targets) {
    return <Problems problems={report.missed_targets} />;
  }
  return null;
}

function Plots({ report }: { report: Report }) {
  const pinned = baseline.value;
  // Every keystroke dims the charts, and should not redraw them too.
  const charts = useMemo(
    () => <Charts report={report} baseline={pinned} />,
    [report, pinned],
  );
  return <div class={clsx("plots", dimmingClass())}>{charts}</div>;
}

function MeasureSuggestions() {
  const tracks = outline.value?.fields.filter((field) => !field.is_stat) ?? [];
  return (
    <div class="card">
      <p>
        This scenario measures nothing yet. Pick something, to see its odds at
        the end:
      </p>
      <p class="chips">
        {tracks.slice(0, MAX_SUGGESTED_TRACKS).map(({ name }) => (
          <button onClick={() => addMeasure(name)}>{asTitle(name)}</button>
        ))}
      </p>
    </div>
  );
}

function addMeasure(name: string): void {
  const text = `${work.value.scenario.text.trimEnd()}\nmeasure ${name}\n`;
  editWork(withScenarioText(work.value, text));
}
