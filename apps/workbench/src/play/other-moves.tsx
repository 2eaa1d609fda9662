// What can be done besides an event: passing time, and typing a line.

import type { Outline } from "harm-wasm";

import { withSpaces } from "../format.ts";
import { Paged } from "../paged.tsx";
import { Form } from "./form.tsx";
import { makeMove } from "./game.ts";
import { requiredParameter } from "./parameters.ts";

const COMMON_WAITS = ["10 min", "1 hour", "8 hours", "1 day", "1 week"];

export function TimeCard({ outline }: { outline: Outline }) {
  return (
    <section class="card" aria-label="Time">
      <h3>Let time pass</h3>
      <div class="chips">
        {COMMON_WAITS.map((length) => (
          <button onClick={() => wait(length)}>{length}</button>
        ))}
        <Paged items={outline.story_time}>
          {(unit) => (
            <button onClick={() => waitOneUnit(unit)}>
              1 {withSpaces(unit)}
            </button>
          )}
        </Paged>
      </div>
      <Form
        label="Wait"
        parameters={[requiredParameter("length", "duration")]}
        onSubmit={({ length }) => wait(String(length))}
      >
        <button>Wait</button>
      </Form>
    </section>
  );
}

function wait(length: string): void {
  void makeMove({ kind: "wait", length });
}

function waitOneUnit(unit: string): void {
  void makeMove({ kind: "waitStoryTime", count: 1, unit });
}

export function ScenarioLineCard() {
  return (
    <details class="card">
      <summary>Type a line, as in a scenario</summary>
      <Form
        label="Scenario line"
        parameters={[requiredParameter("line", "text")]}
        onSubmit={({ line }) =>
          void makeMove({ kind: "lines", lines: String(line) })
        }
      >
        <button>Play it</button>
      </Form>
    </details>
  );
}
