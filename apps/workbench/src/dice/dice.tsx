// The Dice view: the odds of any dice, as `harm dice` gives them, with no ruleset and no scenario.

import type { Measure, Report } from "harm-wasm";
import { useMemo, useState } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import { JobRunner } from "../engine/runner.ts";
import { useJob } from "../engine/use-job.ts";
import { describeRemainder, formatValue } from "../format.ts";
import { Chart } from "../odds/chart.tsx";
import { Figures } from "../odds/figures.tsx";
import { hasMean, isChance } from "../odds/measures.ts";
import { atLeastSeries, distributionSeries } from "../odds/series.ts";
import { Paged } from "../paged.tsx";
import { Steps } from "../play/steps.tsx";
import { Reply } from "../questions/reply.tsx";
import { offerLink } from "../sharing.ts";
import { diceFragment } from "../work/link.ts";
import { diceText } from "./state.ts";

const MAX_LENGTH = 2_000;

const oddsRunner = new JobRunner();
const rollRunner = new JobRunner();

export function Dice() {
  const text = diceText.value;
  const expressions = useMemo(
    () =>
      [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean),
    [text],
  );
  const [rolls, setRolls] = useState({ text, count: 0 });
  const rollCount = rolls.text === text ? rolls.count : 0;

  function share() {
    void offerLink(
      diceFragment(text),
      "these dice",
      () => diceText.value === text,
    );
  }

  return (
    <div class="dice">
      <div class="card">
        <label>
          <h3>Dice, one kind to a line</h3>
          <textarea
            rows={3}
            maxLength={MAX_LENGTH}
            spellcheck={false}
            autocapitalize="off"
            value={text}
            onInput={(event) => (diceText.value = event.currentTarget.value)}
          />
        </label>
        <p class="bar">
          <span class="faint">
            Such as <code>3d6+2</code>, <code>4dF</code>, <code>10d10!kh5</code>{" "}
            or <code>highest(2d20) + 5 &gt;= 15</code>.
          </span>
          <button
            disabled={expressions.length === 0}
            onClick={() => setRolls({ text, count: rollCount + 1 })}
          >
            Roll them
          </button>
          <button onClick={share}>Share these dice</button>
        </p>
      </div>
      {rollCount > 0 && <Roll expressions={expressions} count={rollCount} />}
      {expressions.length > 0 && <DiceOdds expressions={expressions} />}
    </div>
  );
}

function Roll({
  expressions,
  count,
}: {
  expressions: string[];
  count: number;
}) {
  const again = useMemo(() => [...expressions], [expressions, count]);
  const { result } = useJob(rollRunner, "roll", again);
  if (!result?.value) return null;
  const { measures, steps, error } = result.value;
  return (
    <section class="card" aria-label="The roll" aria-live="polite">
      {Object.entries(measures).map(([name, value]) => (
        <p>
          <code>{name}</code> comes to <b>{formatValue(value)}</b>
        </p>
      ))}
      <Steps steps={steps.filter(({ kind }) => kind === "roll")} />
      {error && <Problems problems={error.problems} />}
    </section>
  );
}

function DiceOdds({ expressions }: { expressions: string[] }) {
  return (
    <Reply job={useJob(oddsRunner, "dice", expressions)}>
      {({ report, slips }) => (
        <div class="charts">
          {slips.map(({ expression, problems }) => (
            <div role="group" aria-label={expression}>
              <code>{expression}</code>
              <Problems problems={problems} />
            </div>
          ))}
          <DiceCharts report={report} />
        </div>
      )}
    </Reply>
  );
}

function DiceCharts({ report }: { report: Report }) {
  const spreads = Object.entries(report.measures).filter(
    ([, measure]) => !isChance(measure),
  );
  return (
    <div class="charts">
      <Figures report={report} baseline={undefined} titleOf={(name) => name} />
      {report.remainder && (
        <p class="faint">{describeRemainder(report.remainder)}</p>
      )}
      <Paged items={spreads} pageSize={6}>
        {([name, measure]) => (
          <Spread key={name} name={name} measure={measure} />
        )}
      </Paged>
    </div>
  );
}

function Spread({ name, measure }: { name: string; measure: Measure }) {
  const exactly = useMemo(
    () => ({ ...distributionSeries(name, measure, undefined), title: name }),
    [measure],
  );
  return (
    <div class="plots">
      <Chart series={exactly} />
      {hasMean(measure) && <Chart series={atLeastSeries(exactly)} />}
    </div>
  );
}
