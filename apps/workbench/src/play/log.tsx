// The explanation of play. A line that a rule wrote leads to that rule.

import type { Step } from "harm-wasm";

import { canReveal, reveal } from "../edit/checking.ts";
import { Some } from "../some.tsx";
import { baseName } from "../work/work.ts";

export const startsLine = ({ kind }: Step) =>
  ["character", "event", "wait", "let"].includes(kind);

export function Steps({ steps }: { steps: Step[] }) {
  return (
    <div class="steps">
      <Some of={steps} most={200}>
        {(step) => {
          const { kind, text, at } = step;
          const style = startsLine(step) ? "step line" : `step is-${kind}`;
          if (!at || !canReveal(at)) return <p class={style}>{text}</p>;
          return (
            <button
              class={style}
              title={`Show ${baseName(at.file)}, line ${at.line}`}
              onClick={() => reveal(at)}
            >
              <span>{text}</span>
              <small>line {at.line}</small>
            </button>
          );
        }}
      </Some>
    </div>
  );
}
