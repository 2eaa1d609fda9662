// The roll or the choice that play is waiting on.

import type { Question, Step } from "harm-wasm";
import { useLayoutEffect, useRef } from "preact/hooks";

import { asTitle, formatValue } from "../format.ts";
import { isTyping, useInSight } from "../in-sight.ts";
import { Paged } from "../paged.tsx";
import { Words } from "../words.tsx";
import { DiceForm } from "./dice-form.tsx";
import { makeMove } from "./game.ts";
import { NAMELESS, Steps, startsLine } from "./steps.tsx";

type Choice = Question & { kind: "choice" };
interface Props {
  question: Question;
  namesTheNameless: boolean;
}

export function QuestionCard({ question, namesTheNameless }: Props) {
  const answers = useRef<HTMLDivElement>(null);
  // The same question is drawn again after an edit to the rules.
  const identity = `${question.name} ${question.trace.length}`;
  const card = useInSight<HTMLElement>(identity);

  useLayoutEffect(() => {
    if (!isTyping()) {
      answers.current?.querySelector<HTMLElement>("input, button")?.focus();
    }
  }, [identity]);

  return (
    <section ref={card} class="question card" aria-label="Question">
      <h3>
        {heading(question)}
        {forWhom(question, namesTheNameless)}: {formatValue(question.name)}
      </h3>
      {question.about && (
        <p>
          <Words text={question.about} />
        </p>
      )}
      <Steps
        steps={stepsOfLatestLine(question.trace)}
        namesTheNameless={namesTheNameless}
      />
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

function forWhom({ who, shared }: Question, namesTheNameless: boolean): string {
  if (shared) return " for the table";
  if (who) return ` for ${who}`;
  return namesTheNameless ? ` for ${NAMELESS.toLowerCase()}` : "";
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
          <b>{asTitle(formatValue(value))}</b>{" "}
          {about && (
            <small>
              <Words text={about} />
            </small>
          )}
        </button>
      )}
    </Paged>
  );
}
