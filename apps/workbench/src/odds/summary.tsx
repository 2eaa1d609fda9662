// The top of the Odds view: how the odds were found, the baseline's buttons, and the figures.

import { clsx } from "clsx";

import type { Odds } from "../engine/solving.ts";
import { describeRemainder, formatCount, formatPercent } from "../format.ts";
import { change, opened, strategy } from "../work/open-work.ts";
import { type Baseline, goalOf } from "../work/project.ts";
import { Words } from "../words.tsx";
import { Figures } from "./figures.tsx";
import { isSolving, solved } from "./solving.ts";
import { describeStrategy } from "./strategy.ts";

interface Props {
  odds: Odds | undefined;
}

/** The class that dims odds which are not those of the present texts. */
export function dimmingClass(): "stale" | "solving" | undefined {
  if (solved.value?.failure) return "stale";
  return isSolving.value ? "solving" : undefined;
}

export function Summary({ odds }: Props) {
  const { baseline } = opened.value;
  return (
    <div class="summary">
      <div class="bar">
        <Status odds={odds} />
        <BaselineButtons odds={odds} />
      </div>
      {odds && <ChoicesNote odds={odds} baseline={baseline} />}
      {odds && <CaseNote odds={odds} baseline={baseline} />}
      {odds && (
        <div class={dimmingClass()} aria-busy={isSolving.value}>
          <Figures report={odds.report} baseline={baseline} />
        </div>
      )}
    </div>
  );
}

function Status({ odds }: Props) {
  const isSampled = odds?.report.trials && !solved.value?.failure;
  const isWorking = isSolving.value || solved.value?.isRefining;
  return (
    <p role="status" class={clsx("method", isSampled && "sampled")}>
      {statusText(odds)}{" "}
      {odds && isWorking && (
        <span class="working" aria-hidden="true">
          Working…
        </span>
      )}
    </p>
  );
}

function statusText(odds: Odds | undefined): string {
  if (solved.value?.failure) {
    return odds ? "These odds are from before the problem below." : "";
  }
  if (!odds) return solved.value ? "" : "Working out the odds…";

  const { trials, never_ends, remainder } = odds.report;
  const sentences = [describeMethod(trials)];
  if (never_ends) {
    sentences.push(
      `A loop may never end: the chance is ${formatPercent(never_ends)}.`,
    );
  }
  if (remainder) sentences.push(describeRemainder(remainder));
  return sentences.join(" ");
}

function describeMethod(trials: number | undefined): string {
  if (!trials) return "Exact odds, from every way that it can go.";
  const sampled = `these odds are sampled from ${formatCount(trials, "playing")}.`;
  return solved.value?.isRefining
    ? `A first look: ${sampled}`
    : `Too large to solve exactly here, so ${sampled}`;
}

function CaseNote({
  odds,
  baseline,
}: {
  odds: Odds;
  baseline: Baseline | undefined;
}) {
  const isOtherCase =
    baseline?.caseName !== undefined && baseline.caseName !== odds.caseName;
  if (odds.caseName === undefined && !isOtherCase) return null;
  return (
    <p class={isOtherCase ? "aside" : "faint"}>
      {odds.caseName !== undefined &&
        `These odds are of the case “${odds.caseName}”. `}
      {isOtherCase &&
        `The baseline is of the case “${baseline.caseName ?? ""}”.`}
    </p>
  );
}

/** Best play can move a figure a long way, so it is said beside them whenever it bears on either side. */
function ChoicesNote({
  odds,
  baseline,
}: {
  odds: Odds;
  baseline: Baseline | undefined;
}) {
  const ofOdds = describeChoices(odds);
  if (!ofOdds && !baseline?.best_play) return null;
  return (
    <p class="aside" role="note">
      <Words text={ofOdds ?? `These odds are ${describeStrategy({})}.`} />{" "}
      {baseline && (
        <Words text={`The baseline is ${describeBaseline(baseline)}.`} />
      )}
    </p>
  );
}

/** There is nothing to say if best play was never asked for. */
function describeChoices({
  report,
  strategy: followed,
  goalProblem,
}: Odds): string | undefined {
  if (goalProblem) {
    return `Best play is set aside, and each choice takes its first option: ${goalProblem}.`;
  }
  if (report.best_play?.length === 0) {
    return "No choice is left open in this scenario, so best play changes nothing.";
  }
  if (report.best_play) return `These odds are ${describeStrategy(followed)}.`;
  const isForgone =
    report.trials && goalOf(strategy.value) !== undefined && !isSolving.value;
  return isForgone
    ? "Best play cannot be sampled, so each choice takes its first option."
    : undefined;
}

/** One that was pinned by release 1 does not say what its goal was. */
function describeBaseline({ strategy: pinned, best_play }: Baseline): string {
  return !pinned && best_play
    ? "under best play"
    : describeStrategy(pinned ?? {});
}

function BaselineButtons({ odds }: Props) {
  const isPinned = opened.value.baseline !== undefined;
  const isOutOfDate = dimmingClass() !== undefined;
  return (
    <>
      {odds && (
        <button
          disabled={isOutOfDate}
          onClick={() =>
            change({
              baseline: {
                ...odds.report,
                strategy: odds.strategy,
                caseName: odds.caseName,
              },
            })
          }
        >
          {isPinned ? "Pin again" : "Pin as baseline"}
        </button>
      )}
      {isPinned && (
        <button onClick={() => change({ baseline: undefined })}>Unpin</button>
      )}
    </>
  );
}
