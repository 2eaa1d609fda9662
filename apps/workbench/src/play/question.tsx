// The roll or the choice that play is waiting on.

import type { Question as Asked } from "harm-wasm";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Some } from "../some.tsx";
import { shown, title } from "../words.ts";
import { Form, plainParameter } from "./form.tsx";
import { Steps, startsLine } from "./log.tsx";
import { make } from "./playing.ts";

function answerRoll(typed: string, facesOnly: boolean) {
  const numbers = typed
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  // Anything else goes as it was typed, for the rules to say what is wrong with it.
  const value = numbers.every(Number.isSafeInteger)
    ? numbers.length === 1 && !facesOnly
      ? numbers[0]
      : numbers
    : typed;
  void make({ kind: "answer", value: value ?? typed });
}

export function Question({ question }: { question: Asked }) {
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    // An edit to the rules draws it again, and must not take the keyboard from the editor.
    if (document.activeElement?.closest(".texts")) return;
    card.current
      ?.querySelector<HTMLElement>(".answers :is(input, button)")
      ?.focus();
  }, [question]);
  const typed =
    question.kind === "roll" &&
    (question.faces_only
      ? "Faces"
      : question.success_on
        ? "Faces or successes"
        : "Faces or total");
  return (
    <section class="question card" ref={card} aria-label="Question">
      <h3>
        {question.kind === "roll"
          ? `Roll ${question.dice}`
          : question.owner === "gm"
            ? "The GM chooses"
            : "The player chooses"}
        : {shown(question.name)}
      </h3>
      {question.about && <p>{question.about}</p>}
      <Steps
        steps={question.trace.slice(
          Math.max(0, question.trace.findLastIndex(startsLine)),
        )}
      />
      <div class="answers">
        {question.kind === "choice" ? (
          <Some of={question.options}>
            {({ value, about }, position) => (
              <button
                class="option"
                onClick={() => void make({ kind: "choose", position })}
              >
                <b>{title(shown(value))}</b> {about && <small>{about}</small>}
              </button>
            )}
          </Some>
        ) : (
          <Form
            key={question.trace.length}
            label="Your dice"
            parameters={[plainParameter(String(typed), { type: "text" })]}
            onSubmit={(values) =>
              answerRoll(String(Object.values(values)[0]), question.faces_only)
            }
          >
            <button class="primary">Answer</button>
            <button type="button" onClick={() => void make({ kind: "roll" })}>
              Roll for me
            </button>
          </Form>
        )}
      </div>
      <button class="quiet" onClick={() => void make({ kind: "cancel" })}>
        Never mind
      </button>
    </section>
  );
}
