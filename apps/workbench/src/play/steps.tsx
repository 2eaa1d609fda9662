// The explanation of play, a step to a line. A step that a rule made leads to that rule.

import type { Step } from "harm-wasm";

import { canReveal, reveal } from "../edit/showing.ts";
import { Paged } from "../paged.tsx";
import { baseName } from "../work/work.ts";

const LINE_KINDS: Step["kind"][] = [
  "character",
  "event",
  "wait",
  "begin",
  "let",
  "set",
  "reset",
  "leave",
];

/** Whether this step is a line of a scenario. The steps after it belong to it. */
export function startsLine(step: Step): boolean {
  return LINE_KINDS.includes(step.kind);
}

export function Steps({ steps }: { steps: Step[] }) {
  return (
    <div class="steps">
      <Paged items={withOwners(steps)} pageSize={200}>
        {(step) => <StepLine step={step} />}
      </Paged>
    </div>
  );
}

/** A step says whose it is wherever that is not the one whose line it belongs to. */
function withOwners(steps: Step[]): Step[] {
  let ownerOfLine: string | undefined;
  return steps.map((step) => {
    const owner = step.shared ? "Shared" : step.who;
    if (startsLine(step)) ownerOfLine = owner;
    if (owner === undefined || owner === ownerOfLine) return step;
    return { ...step, text: `${owner}: ${step.text}` };
  });
}

function StepLine({ step }: { step: Step }) {
  const { kind, text, at } = step;
  const classes = startsLine(step) ? "step line" : `step is-${kind}`;
  if (!at || !canReveal(at)) return <p class={classes}>{text}</p>;
  return (
    <button
      class={classes}
      title={`Show ${baseName(at.file)}, line ${at.line}`}
      onClick={() => reveal(at)}
    >
      <span>{text}</span>
      <small>line {at.line}</small>
    </button>
  );
}
