// The top of the Odds view: how the odds were found, the baseline's buttons, and the figures.

import { clsx } from "clsx";
import type { Report } from "harm-wasm";

import { formatCount, formatPercent } from "../format.ts";
import { Figures } from "./figures.tsx";
import { baseline, isSolving, solved, strategy } from "./solving.ts";

interface Props {
  report: Report | undefined;
}

/** The class that dims odds which are not those of the present texts. */
export function dimmingClass(): "stale" | "solving" | undefined {
  if (solved.value?.failure) return "stale";
  return isSolving.value ? "solving" : undefined;
}

export function Summary({ report }: Props) {
  return (
    <div class="summary">
      <div class="bar">
        <Status report={report} />
        <BaselineButtons report={report} />
      </div>
      {report && (
        <div class={dimmingClass()} aria-busy={isSolving.value}>
          <Figures report={report} baseline={baseline.value} />
        </div>
      )}
    </div>
  );
}

function Status({ report }: Props) {
  const isSampled = report?.trials && !solved.value?.failure;
  return (
    <p role="status" class={clsx("method", isSampled && "sampled")}>
      {statusText(report)}{" "}
      {report && isSolving.value && (
        <span class="working" aria-hidden="true">
          Working…
        </span>
      )}
    </p>
  );
}

function statusText(report: Report | undefined): string {
  if (solved.value?.failure) {
    return report ? "These odds are from before the problem below." : "";
  }
  return report ? describeMethod(report) : "Working out the odds…";
}

function describeMethod({ trials, never_ends, remainder }: Report): string {
  const sentences = [];
  if (trials) {
    sentences.push(
      `Too large to solve exactly here, so these odds are sampled from ${formatCount(trials, "playing")}.`,
    );
    if (Object.keys(strategy.value).length > 0) {
      sentences.push("In sampling, each choice takes its first option.");
    }
  } else {
    sentences.push("Exact odds, from every way that it can go.");
  }
  if (never_ends) {
    sentences.push(
      `A loop may never end: the chance is ${formatPercent(never_ends)}.`,
    );
  }
  if (remainder) {
    sentences.push(
      `At most ${formatPercent(remainder)} lies past where counting was cut off.`,
    );
  }
  return sentences.join(" ");
}

function BaselineButtons({ report }: Props) {
  const isPinned = baseline.value !== undefined;
  const isOutOfDate = dimmingClass() !== undefined;
  return (
    <>
      {report && (
        <button disabled={isOutOfDate} onClick={() => pin(report)}>
          {isPinned ? "Pin again" : "Pin as baseline"}
        </button>
      )}
      {isPinned && <button onClick={() => pin(undefined)}>Unpin</button>}
    </>
  );
}

function pin(report: Report | undefined): void {
  baseline.value = report;
}
