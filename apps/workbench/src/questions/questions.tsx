// A designer's further questions about the odds on show. Each is folded away until it is asked.

import type { Measure } from "harm-wasm";
import type { ComponentChildren } from "preact";

import { JobRunner } from "../engine/runner.ts";
import type { Odds } from "../engine/solving.ts";
import { useJob } from "../engine/use-job.ts";
import { FoldedCard } from "../folded-card.tsx";
import { formatCount } from "../format.ts";
import { Chart } from "../odds/chart.tsx";
import { findMeasure, hasMean, isChance } from "../odds/measures.ts";
import { byRoundSeries } from "../odds/series.ts";
import { useTaskOf } from "../odds/strategy.ts";
import { useMeasureMenu } from "./measure-menu.tsx";
import { Drawn, QUESTION_SECONDS, Reply } from "./reply.tsx";
import { Tuning } from "./tuning.tsx";

const overTimeRunner = new JobRunner(QUESTION_SECONDS);
const whyRunner = new JobRunner(QUESTION_SECONDS);
const leversRunner = new JobRunner(QUESTION_SECONDS);

interface Props {
  odds: Odds;
  measure: string;
}

export function Questions({ odds }: { odds: Odds }) {
  return (
    <>
      <FoldedCard title="How does it go, round by round?">
        <OfAMeasure
          odds={odds}
          suits={hasMean}
          lacking="a measure that is a number, or true or false"
        >
          {(measure) => <OverTime odds={odds} measure={measure} />}
        </OfAMeasure>
      </FoldedCard>
      <FoldedCard title="What causes it?">
        <OfAMeasure
          odds={odds}
          suits={isChance}
          lacking="a measure that is true or false"
        >
          {(measure) => <Why odds={odds} measure={measure} />}
        </OfAMeasure>
      </FoldedCard>
      <FoldedCard title="Which number matters most?">
        <OfAMeasure
          odds={odds}
          suits={hasMean}
          lacking="a measure that is a number, or true or false"
        >
          {(measure) => <Levers odds={odds} measure={measure} />}
        </OfAMeasure>
      </FoldedCard>
      <FoldedCard title="Find a setting that meets my targets">
        <Tuning odds={odds} />
      </FoldedCard>
    </>
  );
}

interface OfAMeasureProps {
  odds: Odds;
  suits: (measure: Measure) => boolean;
  /** What the question needs, for when nothing suits. */
  lacking: string;
  children: (measure: string) => ComponentChildren;
}

function OfAMeasure({
  odds,
  suits,
  lacking,
  children: answer,
}: OfAMeasureProps) {
  const { name, menu } = useMeasureMenu(odds.report, suits);
  if (name === undefined) return <p class="faint">This needs {lacking}.</p>;
  return (
    <>
      <label>Measure {menu}</label>
      {answer(name)}
    </>
  );
}

function OverTime({ odds, measure }: Props) {
  if (findMeasure(odds.report, measure)?.by_round) {
    return (
      <p class="faint">
        Its line has <code>each round</code>, so its chart is above.
      </p>
    );
  }
  return <ReadEachRound odds={odds} measure={measure} />;
}

function ReadEachRound({ odds, measure }: Props) {
  return (
    <Reply job={useJob(overTimeRunner, "overTime", useTaskOf(odds), measure)}>
      {(report) => {
        const found = findMeasure(report, measure);
        const series = found && byRoundSeries(measure, found, undefined);
        return (
          <>
            {report.trials && (
              <p class="method sampled">
                Sampled from {formatCount(report.trials, "playing")}.
              </p>
            )}
            {series && <Chart series={series} />}
            <p class="faint">
              The rounds are those of the last <code>repeat</code>. Any lines
              after it have not been played yet.
            </p>
          </>
        );
      }}
    </Reply>
  );
}

function Why({ odds, measure }: Props) {
  return (
    <Reply job={useJob(whyRunner, "why", useTaskOf(odds), measure)}>
      {(finding) => <Drawn name="why" finding={finding} />}
    </Reply>
  );
}

function Levers({ odds, measure }: Props) {
  return (
    <Reply job={useJob(leversRunner, "levers", useTaskOf(odds), measure)}>
      {(finding) => <Drawn name="levers" finding={finding} />}
    </Reply>
  );
}
