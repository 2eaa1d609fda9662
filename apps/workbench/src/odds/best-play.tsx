// Picks what the player and the GM play for, and shows the advice that follows from it.

import type { Report, Solving } from "harm-wasm";

import { outline } from "../edit/checking.ts";
import { withSpaces } from "../format.ts";
import { Paged } from "../paged.tsx";
import { Words } from "../words.tsx";
import { change, strategy } from "../work/open-work.ts";
import { goalOf } from "../work/project.ts";
import { hasMean, isChance } from "./measures.ts";

const MAX_GOALS = 40;

/** An option's value is its goal's JSON. */
const NO_GOAL = "{}";

interface GoalOption {
  goal: Solving;
  label: string;
}

export function BestPlay({ report }: { report: Report }) {
  const owners = outline.value?.questions.map(({ owner }) => owner) ?? [];
  const hasChoices = owners.some((owner) => owner !== null);
  const hasGoal = currentGoalJson() !== NO_GOAL;
  if (!hasChoices && !hasGoal) return null;
  return (
    <section class="card choosing">
      <div class="bar">
        <PlayerMenu report={report} />
        {hasGoal && owners.includes("gm") && <GmMenu />}
      </div>
      <Paged items={report.best_play ?? []} pageSize={12}>
        {(advice) => (
          <p class="advice">
            <Words text={advice} />
          </p>
        )}
      </Paged>
    </section>
  );
}

function PlayerMenu({ report }: { report: Report }) {
  const options = goalOptions(report).slice(0, MAX_GOALS);
  const current = currentGoalJson();
  const isOnOffer =
    current === NO_GOAL ||
    options.some(({ goal }) => JSON.stringify(goal) === current);
  return (
    <label>
      The player chooses{" "}
      <select
        value={current}
        onChange={(event) => setGoal(event.currentTarget.value)}
      >
        <option value={NO_GOAL}>The first option</option>
        {!isOnOffer && (
          <option value={current}>(set aside: {goalOf(strategy.value)})</option>
        )}
        {options.map(({ goal, label }) => (
          <option value={JSON.stringify(goal)}>{label}</option>
        ))}
      </select>
    </label>
  );
}

function GmMenu() {
  return (
    <label>
      The GM chooses{" "}
      <select
        value={strategy.value.gm ?? "first"}
        onChange={(event) => setGm(event.currentTarget.value as Solving["gm"])}
      >
        <option value="first">The first option</option>
        <option value="kind">Kindly</option>
        <option value="harsh">Harshly</option>
      </select>
    </label>
  );
}

function goalOptions(report: Report): GoalOption[] {
  const options: GoalOption[] = [];
  for (const [name, measure] of Object.entries(report.measures)) {
    // Where first options never end, a number has no values yet. Best play would give it some.
    const hasNoValues = Object.keys(measure.distribution).length === 0;
    if (!hasMean(measure) && !hasNoValues) continue;
    if (measure.given !== undefined) continue;

    const lower = isChance(measure) ? "avoid" : "lower";
    const raise = isChance(measure) ? "bring about" : "raise";
    options.push(
      {
        goal: { minimize: name },
        label: `Best to ${lower} ${withSpaces(name)}`,
      },
      {
        goal: { maximize: name },
        label: `Best to ${raise} ${withSpaces(name)}`,
      },
    );
  }
  return options;
}

function currentGoalJson(): string {
  const { minimize, maximize } = strategy.value;
  return JSON.stringify({ minimize, maximize });
}

function setGoal(json: string): void {
  if (json === NO_GOAL) {
    // The GM plays for or against the player's goal, so the GM's manner goes with it.
    change({ strategy: {} });
  } else {
    const goal = JSON.parse(json) as Solving;
    change({ strategy: { ...goal, gm: strategy.value.gm } });
  }
}

function setGm(gm: Solving["gm"]): void {
  change({ strategy: { ...strategy.value, gm } });
}
