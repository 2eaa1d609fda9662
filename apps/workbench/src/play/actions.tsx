// What can be done at the table: events, time, lines and new characters.

import type { Outline, Sheet } from "harm-wasm";
import { useState } from "preact/hooks";

import { Some } from "../some.tsx";
import { spaced, title } from "../words.ts";
import { Form, plainParameter } from "./form.tsx";
import { make } from "./playing.ts";

export function Events({
  outline,
  sheet,
  legal,
}: {
  outline: Outline;
  sheet: Sheet;
  legal: string[];
}) {
  const [picked, pick] = useState("");
  const event =
    outline.events.find(({ name }) => name === picked) ?? outline.events[0];
  const names = sheet.lists.flatMap(({ entries }) =>
    entries.map((entry) => String(Object.values(entry)[0])),
  );
  if (!event) return <p class="card faint">This ruleset has no events yet.</p>;
  return (
    <section class="card" aria-label="Events">
      <h3>What happens?</h3>
      <div class="chips">
        <Some of={outline.events}>
          {({ name }) => (
            <button
              class={legal.includes(name) ? "" : "barred"}
              aria-pressed={name === event.name}
              onClick={() => pick(name)}
            >
              {title(name)}
              {!legal.includes(name) && <span class="unseen"> (not now)</span>}
            </button>
          )}
        </Some>
      </div>
      <p class="about">{event.about}</p>
      <Form
        key={event.name}
        label={title(event.name)}
        parameters={event.parameters}
        names={[...new Set(names)].slice(0, 50)}
        onSubmit={(values) =>
          void make({
            kind: "event",
            character: sheet.name,
            event: event.name,
            values,
          })
        }
      >
        <button class="primary">Apply {spaced(event.name)}</button>
      </Form>
    </section>
  );
}

export function Time({ outline }: { outline: Outline }) {
  return (
    <section class="card" aria-label="Time">
      <h3>Let time pass</h3>
      <div class="chips">
        {["10 min", "1 hour", "8 hours", "1 day", "1 week"].map((length) => (
          <button onClick={() => void make({ kind: "wait", length })}>
            {length}
          </button>
        ))}
        <Some of={outline.story_time}>
          {(unit) => (
            <button onClick={() => void make({ kind: "pass", count: 1, unit })}>
              1 {spaced(unit)}
            </button>
          )}
        </Some>
      </div>
      <Form
        label="Wait"
        parameters={[plainParameter("length", { type: "duration" })]}
        onSubmit={({ length }) =>
          void make({ kind: "wait", length: String(length) })
        }
      >
        <button>Wait</button>
      </Form>
    </section>
  );
}

export function More({
  outline,
  onAdded,
}: {
  outline: Outline;
  onAdded: (name: string) => void;
}) {
  const NAME = "Called";
  const stats = outline.fields.filter((field) => field.is_stat);
  const parameters = stats.map(({ name, kind, about }) => ({
    ...plainParameter(name, kind, false),
    about,
  }));
  return (
    <>
      <details class="card">
        <summary>Add a character</summary>
        <Form
          label="New character"
          parameters={[plainParameter(NAME, { type: "text" }), ...parameters]}
          onSubmit={({ [NAME]: called, ...values }) => {
            const name = String(called).trim();
            void make({ kind: "character", name, values }).then(
              (isAdded) => isAdded && onAdded(name),
            );
          }}
        >
          <button>Add</button>
        </Form>
      </details>
      <details class="card">
        <summary>Type a line, as in a scenario</summary>
        <Form
          label="Scenario line"
          parameters={[plainParameter("line", { type: "text" })]}
          onSubmit={({ line }) =>
            void make({ kind: "lines", lines: String(line) })
          }
        >
          <button>Play it</button>
        </Form>
      </details>
    </>
  );
}
