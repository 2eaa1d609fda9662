// What a search for settings found, with a button to use each fit.

import type { Axis, SweepPoint, Tuning as Tuned, Value } from "harm-wasm";

import { outline } from "../edit/checking.ts";
import { JobRunner } from "../engine/runner.ts";
import type { Odds } from "../engine/solving.ts";
import { useJob } from "../engine/use-job.ts";
import { asTitle, formatCount } from "../format.ts";
import { headline } from "../odds/headline.ts";
import { findMeasure } from "../odds/measures.ts";
import { useTaskOf } from "../odds/strategy.ts";
import { Paged } from "../paged.tsx";
import { editWork, work } from "../work/open-work.ts";
import { foldName, withSetting } from "../work/use-line.ts";
import { withScenarioText } from "../work/work.ts";
import { Drawn, QUESTION_SECONDS, Reply } from "./reply.tsx";

const runner = new JobRunner(QUESTION_SECONDS);

export function Fits({ odds, axes }: { odds: Odds; axes: Axis[] }) {
  return (
    <Reply job={useJob(runner, "tune", useTaskOf(odds), axes)}>
      {(finding) => (
        <>
          <Points tuned={finding.data} />
          <Drawn name="tune" finding={finding} />
        </>
      )}
    </Reply>
  );
}

function Points({
  tuned: { fits, nearest, tried, targets },
}: {
  tuned: Tuned;
}) {
  const heading =
    fits.length > 0
      ? `${fits.length} of ${formatCount(tried, "combination")} met every target:`
      : `None of ${formatCount(tried, "combination")} met every target. The nearest:`;
  return (
    <div class="points">
      <p>{heading}</p>
      <Paged items={fits.length > 0 ? fits : nearest} pageSize={8}>
        {(point) => (
          <Point
            point={point}
            measures={targets.map(({ measure }) => measure)}
          />
        )}
      </Paged>
    </div>
  );
}

function Point({ point, measures }: { point: SweepPoint; measures: string[] }) {
  const values = Object.entries(point.values);
  const written = values
    .map(([name, value]) => `${name}=${String(value)}`)
    .join(" ");
  const figures = [...new Set(measures)].flatMap((name) => {
    const measure = findMeasure(point, name);
    return measure ? `${asTitle(name)} ${headline(point, measure).figure}` : [];
  });
  const settings =
    outline.value?.settings.map(({ name }) => foldName(name)) ?? [];
  const areSettings = values.every(([name]) =>
    settings.includes(foldName(name)),
  );
  return (
    <p class="bar">
      <span>
        <code>{written}</code> {figures.join(", ")}
        {point.method === "sampled" && " (sampled)"}
      </span>
      {areSettings && (
        <button
          aria-label={`Use ${written}`}
          onClick={() => writeSettings(values)}
        >
          Use
        </button>
      )}
    </p>
  );
}

function writeSettings(values: [string, Value][]): void {
  const text = values.reduce(
    (scenario, [name, value]) => withSetting(scenario, name, String(value)),
    work.value.scenario.text,
  );
  editWork(withScenarioText(work.value, text));
}
