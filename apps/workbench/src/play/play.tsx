// The table: a sheet, what can be done to it, and the log.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import { Some } from "../some.tsx";
import { openings, work } from "../work/desk.ts";
import { Events, More, Time } from "./actions.tsx";
import { Steps } from "./log.tsx";
import {
  game,
  newGame,
  ownDice,
  problems,
  refresh,
  refusal,
  seated,
  undo,
} from "./playing.ts";
import { Question } from "./question.tsx";
import { Sheet } from "./sheet.tsx";

export function Play() {
  const [picked, pick] = useState("");
  const actions = useRef<HTMLDivElement>(null);
  const [table, { turns }] = [seated.value, game.value];
  const question = table?.question;
  const who =
    table?.characters.find(
      ({ sheet }) => sheet.name === (question?.sheet.name ?? picked),
    ) ?? table?.characters[0];
  const latest = (question?.trace ?? turns.at(-1)?.steps ?? []).filter(
    (step) => (step.who ?? "") === who?.sheet.name,
  );
  const changed = new Set(
    latest.flatMap((step) => (step.kind === "change" ? [step.name] : [])),
  );
  useEffect(refresh, [work.value, openings.value]);
  useLayoutEffect(() => {
    // The button that answered has gone, and the keyboard would be left at the top of the page.
    if (
      !question &&
      turns.length > 0 &&
      document.activeElement === document.body
    ) {
      actions.current
        ?.querySelector<HTMLElement>(".primary")
        ?.focus({ preventScroll: true });
    }
  }, [question]);
  return (
    <div class="play">
      <div class="bar">
        <div class="chips" role="group" aria-label="Characters">
          <Some
            of={table && table.characters.length > 1 ? table.characters : []}
            most={12}
          >
            {({ sheet }) => (
              <button
                aria-pressed={sheet === who?.sheet}
                onClick={() => pick(sheet.name)}
              >
                {sheet.name || "The character"}
              </button>
            )}
          </Some>
        </div>
        <label class="tick">
          <input
            type="checkbox"
            role="switch"
            checked={ownDice.value}
            onChange={() => (ownDice.value = !ownDice.value)}
          />{" "}
          I roll my own dice
        </label>
        <button disabled={turns.length === 0 && !question} onClick={undo}>
          Undo
        </button>
        <button onClick={newGame}>New game</button>
      </div>
      {table && who && (
        <Sheet
          sheet={question?.sheet ?? who.sheet}
          outline={table.outline}
          changed={changed}
        />
      )}
      <div class="actions" ref={actions}>
        {question && <Question question={question} />}
        <div hidden={Boolean(question)}>
          {table && who && <Events outline={table.outline} {...who} />}
        </div>
        <div role="alert">
          {refusal.value && (
            <p class="aside">
              <strong>Refused: </strong>
              {refusal.value}
            </p>
          )}
          {problems.value.length > 0 && <Problems problems={problems.value} />}
        </div>
        <section class="log card" aria-labelledby="log">
          <h3 id="log">What happened, latest first</h3>
          {turns.length === 0 && (
            <p class="faint">
              Nothing yet. Each line here will lead to the rule behind it.
            </p>
          )}
          <div
            role="log"
            tabindex={turns.length > 0 ? 0 : undefined}
            aria-labelledby="log"
          >
            <Some of={turns.toReversed()} most={20}>
              {(turn, at) => (
                <Steps key={turns.length - at} steps={turn.steps} />
              )}
            </Some>
          </div>
        </section>
        {table && !question && (
          <>
            <Time outline={table.outline} />
            <More outline={table.outline} onAdded={pick} />
          </>
        )}
      </div>
    </div>
  );
}
