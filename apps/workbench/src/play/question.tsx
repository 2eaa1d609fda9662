// The roll or the choice that play is waiting on.

import type { Question, Step, Value } from "harm-wasm";
import { useLayoutEffect, useRef } from "preact/hooks";

import { asTitle, formatValue } from "../format.ts";
import { Paged } from "../paged.tsx";
import { Form } from "./form.tsx";
import { makeMove } from "./game.ts";
import { requiredParameter } from "./parameters.ts";
import { Steps, startsLine } from "./steps.tsx";

type Choice = Question & { kind: "choice" };
type Roll = Question & { kind: "roll" };

export function QuestionCard({ question }: { question: Question }) {
  const answers = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    // An edit to the rules draws it again, and must not take the keyboard from the editor.
    if (document.activeElement?.closest(".texts")) return;
    answers.current?.querySelector<HTMLElement>("input, button")?.focus();
  }, [question]);

  return (
    <section class="question card" aria-label="Question">
      <h3>
        {heading(question)}
        {forWhom(question)}: {formatValue(question.name)}
      </h3>
      {question.about && <p>{question.about}</p>}
      <Steps steps={stepsOfLatestLine(question.trace)} />
      <div class="answers" ref={answers}>
        {question.kind === "choice" ? (
          <Options choice={question} />
        ) : (
          <DiceForm key={question.trace.length} roll={question} />
        )}
      </div>
      <button class="quiet" onClick={() => void makeMove({ kind: "cancel" })}>
        Never mind
      </button>
    </section>
  );
}

function heading(question: Question): string {
  if (question.kind === "roll") return `Roll ${question.dice}`;
  return question.owner === "gm" ? "The GM chooses" : "The player chooses";
}

function forWhom({ who, shared }: Question): string {
  if (shared) return " for the table";
  return who ? ` for ${who}` : "";
}

function stepsOfLatestLine(steps: Step[]): Step[] {
  return steps.slice(Math.max(0, steps.findLastIndex(startsLine)));
}

function Options({ choice }: { choice: Choice }) {
  return (
    <Paged items={choice.options}>
      {({ value, about }, position) => (
        <button
          class="option"
          onClick={() => void makeMove({ kind: "choose", position })}
        >
          <b>{asTitle(formatValue(value))}</b> {about && <small>{about}</small>}
        </button>
      )}
    </Paged>
  );
}

function DiceForm({ roll }: { roll: Roll }) {
  const prompt = dicePrompt(roll);

  function answer(typed: string) {
    void makeMove({ kind: "answer", value: parseDice(typed, roll) });
  }

  return (
    <Form
      label="Your dice"
      parameters={[requiredParameter(prompt, "text")]}
      onSubmit={(values) => answer(String(values[prompt]))}
    >
      <button class="primary">Answer</button>
      <button type="button" onClick={() => void makeMove({ kind: "roll" })}>
        Roll for me
      </button>
    </Form>
  );
}

function dicePrompt(roll: Roll): string {
  if (roll.faces_only) return "Faces";
  return roll.success_on ? "Faces or successes" : "Faces or total";
}

/** One number is a total, where the roll takes one. Several are faces. */
function parseDice(typed: string, roll: Roll): Value {
  const words = typed.split(/[\s,]+/).filter((word) => word !== "");
  const numbers = words.map(Number);
  // Anything else goes as it was typed, for the rules to say what is wrong with it.
  if (!numbers.every(Number.isSafeInteger)) return typed;

  const isTotal = numbers.length === 1 && !roll.faces_only;
  return isTotal ? Number(words[0]) : numbers;
}
