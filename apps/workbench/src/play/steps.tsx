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
];

/** Whether this step is a line of a scenario. The steps after it belong to it. */
export function startsLine(step: Step): boolean {
  return LINE_KINDS.includes(step.kind);
}

export function Steps({ steps }: { steps: Step[] }) {
  return (
    <div class="steps">
      <Paged items={steps} pageSize={200}>
        {(step) => <StepLine step={step} />}
      </Paged>
    </div>
  );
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
