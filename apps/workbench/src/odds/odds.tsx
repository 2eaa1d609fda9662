// The odds of the scenario's measures, beside the settings that move them.

import type { Report, Solving } from "harm-wasm";
import { useMemo, useState } from "preact/hooks";

import { outline } from "../edit/checking.ts";
import { Problems } from "../edit/problems.tsx";
import { Settings } from "../edit/settings.tsx";
import { Some } from "../some.tsx";
import { counted, percent, spaced, title } from "../words.ts";
import { edit, work } from "../work/desk.ts";
import { withScenario } from "../work/work.ts";
import { Chart } from "./chart.tsx";
import { Figures, headline } from "./figures.tsx";
import { OneWay } from "./playthrough.tsx";
import {
  chances,
  distribution,
  hasMean,
  isChance,
  measureOf,
  survival,
} from "./series.ts";
import { baseline, choosing, isSolving, report, solved } from "./solving.ts";

function Charts({ now, before }: { now: Report; before: Report | undefined }) {
  const curve = survival(now, before);
  const spreads = Object.entries(now.measures).filter(
    ([, measure]) => !isChance(measure),
  );
  // A loop that all but never stops has a flat curve, which should not have the best place.
  const isFlat = [...(curve?.now ?? []), ...(curve?.before ?? [])].every(
    (going) => going > 0.99,
  );
  return (
    <>
      {curve && !isFlat && <Chart series={curve} />}
      {!curve && spreads.length === 0 && (
        <Chart series={chances(now, before)} />
      )}
      <Some of={spreads} most={6}>
        {([name, measure]) => (
          <Chart
            key={name}
            series={distribution(name, measure, measureOf(before, name))}
          />
        )}
      </Some>
      {curve && isFlat && <Chart series={curve} />}
    </>
  );
}

function method({ trials, never_ends, remainder }: Report): string {
  const sampled = `Too large to solve exactly here, so these odds are sampled from ${counted(trials ?? 0, "playing")}.`;
  return [
    trials ? sampled : "Exact odds, from every way that it can go.",
    trials && Object.keys(choosing.value).length > 0
      ? "In sampling, each choice takes its first option."
      : "",
    never_ends
      ? `A loop may never end: the chance is ${percent(never_ends)}.`
      : "",
    remainder
      ? `At most ${percent(remainder)} lies past where counting was cut off.`
      : "",
  ].join(" ");
}

function Choosing({ now }: { now: Report }) {
  const owners = outline.value?.questions.map(({ owner }) => owner) ?? [];
  const { gm, ...goal } = choosing.value;
  const hasGoal = Object.keys(goal).length > 0;
  if (!owners.some(Boolean) && !hasGoal) return null;
  const goals = Object.entries(now.measures).flatMap(([name, measure]) => {
    const words = isChance(measure)
      ? ["to avoid", "to bring about"]
      : ["to lower", "to raise"];
    const both = [{ minimize: name }, { maximize: name }];
    // Where first options never end, a number has no values yet, and best play is what would give it some.
    const canBeAimedAt =
      hasMean(measure) || Object.keys(measure.distribution).length === 0;
    return canBeAimedAt
      ? both.map((how, at) => ({
          how,
          label: `Best ${words[at] ?? ""} ${spaced(name)}`,
        }))
      : [];
  });
  const chooseGoal = (json: string) =>
    (choosing.value =
      json === "{}" ? {} : { ...(JSON.parse(json) as Solving), gm });
  return (
    <section class="card choosing">
      <div class="bar">
        <label>
          The player chooses{" "}
          <select
            value={JSON.stringify(goal)}
            onChange={(event) => chooseGoal(event.currentTarget.value)}
          >
            <option value="{}">The first option</option>
            {goals.slice(0, 40).map(({ how, label }) => (
              <option value={JSON.stringify(how)}>{label}</option>
            ))}
          </select>
        </label>
        {hasGoal && owners.includes("gm") && (
          <label>
            The GM chooses{" "}
            <select
              value={gm ?? "first"}
              onChange={(event) =>
                (choosing.value = {
                  ...goal,
                  gm: event.currentTarget.value as Solving["gm"],
                })
              }
            >
              <option value="first">The first option</option>
              <option value="kind">Kindly</option>
              <option value="harsh">Harshly</option>
            </select>
          </label>
        )}
      </div>
      <Some of={now.best_play ?? []} most={12}>
        {(advice) => <p class="advice">{advice}</p>}
      </Some>
    </section>
  );
}

/** Offered when the scenario measures nothing. */
function MeasureSomething() {
  const tracks =
    outline.value?.fields.filter((field) => !field.is_stat).slice(0, 12) ?? [];
  const add = (name: string) =>
    edit(
      withScenario(
        work.value,
        `${work.value.scenario.text.trimEnd()}\nmeasure ${name}\n`,
      ),
    );
  return (
    <div class="card">
      <p>
        This scenario measures nothing yet. Pick something, to see its odds at
        the end:
      </p>
      <p class="chips">
        {tracks.map(({ name }) => (
          <button onClick={() => add(name)}>{title(name)}</button>
        ))}
      </p>
    </div>
  );
}

export function Odds() {
  const [isPlaying, setPlaying] = useState(false);
  const [trouble, before] = [solved.value?.trouble, baseline.value];
  const measuresNothing =
    trouble?.problems.every(({ at }) => !at) &&
    !/\bmeasure\b/i.test(work.value.scenario.text.replace(/#.*/g, ""));
  const now = measuresNothing ? undefined : report.value;
  const charts = useMemo(
    () => now && <Charts now={now} before={before} />,
    [now, before],
  );
  const state = trouble ? "stale" : isSolving.value ? "solving" : "";
  return (
    <div class="odds">
      <div class="summary">
        <div class="bar">
          <p
            role="status"
            class={now?.trials && !trouble ? "method sampled" : "method"}
          >
            {trouble
              ? now && "These odds are from before the problem below."
              : now
                ? method(now)
                : "Working out the odds…"}
            {now && isSolving.value && (
              <span class="working" aria-hidden="true">
                Working…
              </span>
            )}
          </p>
          {now && (
            <button
              disabled={Boolean(state)}
              onClick={() => (baseline.value = now)}
            >
              {before ? "Pin again" : "Pin as baseline"}
            </button>
          )}
          {before && (
            <button onClick={() => (baseline.value = undefined)}>Unpin</button>
          )}
        </div>
        {now && (
          <div class={state} aria-busy={isSolving.value}>
            <Figures report={now} baseline={before} />
          </div>
        )}
      </div>
      <div class="charts">
        {measuresNothing ? (
          <MeasureSomething />
        ) : (
          trouble && <Problems problems={trouble.problems.slice(0, 3)} />
        )}
        {!trouble && now?.missed_targets && (
          <Problems problems={now.missed_targets} />
        )}
        {now && (
          <>
            <div class={`plots ${state}`}>{charts}</div>
            <Choosing now={now} />
          </>
        )}
        <details
          class="card"
          open={measuresNothing || isPlaying}
          onToggle={(event) => setPlaying(event.currentTarget.open)}
        >
          <summary>One way that it can go</summary>
          {isPlaying && <OneWay />}
        </details>
      </div>
      <Settings />
    </div>
  );
}

/** On a narrow screen the odds are far from what changes them, so they ride along. */
export function Ticker() {
  const measures = Object.entries(report.value?.measures ?? {}).slice(0, 3);
  return (
    <p
      class={solved.value?.trouble ? "ticker stale" : "ticker"}
      aria-hidden="true"
    >
      {measures.map(([name, measure]) => (
        <span>
          {title(name)} <b>{headline(measure).figure}</b>
        </span>
      ))}
      {report.value?.never_ends && (
        <span>
          No end <b>{percent(report.value.never_ends)}</b>
        </span>
      )}
    </p>
  );
}
