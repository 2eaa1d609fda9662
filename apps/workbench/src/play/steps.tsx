// The explanation of play, a step to a line. A step that a rule made leads to that rule.

import type { Sheet, Step } from "harm-wasm";

import { canReveal, reveal } from "../edit/showing.ts";
import { Paged } from "../paged.tsx";
import { Words } from "../words.tsx";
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

/** Steps that are no one's, even with no `who`. */
const OWNERLESS_KINDS: Step["kind"][] = ["time", "standing", "measure"];

export const NAMELESS = "The character";

interface Props {
  steps: Step[];
  /** Whether a character with no name must be told from others. */
  namesTheNameless?: boolean;
}

export function hasNamelessAmongSeveral(sheets: Sheet[]): boolean {
  return sheets.length > 1 && sheets.some(({ name }) => name === "");
}

/** The names of the fields that these steps changed on one sheet. */
export function changedFields(
  steps: Step[],
  whose: Sheet | "shared",
): Set<string> {
  const isTheirs = ({ shared, who = "" }: Step) =>
    whose === "shared" ? shared : !shared && who === whose.name;
  const changes = steps
    .filter(isTheirs)
    .filter((step) => step.kind === "change");
  return new Set(changes.map(({ name }) => name));
}

/** They are one stop for the Tab key, and the arrow keys move among them. */
export function Steps(props: Props) {
  const hasLinks = props.steps.some(({ at }) => at && canReveal(at));
  return (
    <div
      class="steps"
      role="group"
      aria-label="Steps"
      tabindex={hasLinks ? 0 : undefined}
      onKeyDown={moveAmongSteps}
    >
      <StepLines {...props} />
    </div>
  );
}

export function StepLines({ steps, namesTheNameless = false }: Props) {
  return (
    <Paged items={withOwners(steps, namesTheNameless)} pageSize={200}>
      {(step) => <StepLine step={step} />}
    </Paged>
  );
}

export function moveAmongSteps(
  event: KeyboardEvent & { currentTarget: HTMLElement },
): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const links = Array.from(
    event.currentTarget.querySelectorAll<HTMLElement>("button.step"),
  );
  const position = links.findIndex((link) => link === document.activeElement);
  const next = links[position + (event.key === "ArrowDown" ? 1 : -1)];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

/** A step says whose it is wherever that is not the one whose line it belongs to. */
function withOwners(steps: Step[], namesTheNameless: boolean): Step[] {
  let ownerOfLine: string | undefined;
  return steps.map((step) => {
    const isNamelessOwn =
      namesTheNameless &&
      step.who === undefined &&
      !step.shared &&
      isSomeones(step);
    const named = step.shared ? "Shared" : step.who;
    const owner = isNamelessOwn ? NAMELESS : named;
    if (startsLine(step)) ownerOfLine = owner;
    // A line's own text has the name, if there is one.
    const isSaid = startsLine(step) ? !isNamelessOwn : owner === ownerOfLine;
    return owner === undefined || isSaid
      ? step
      : { ...step, text: `${owner}: ${step.text}` };
  });
}

function isSomeones(step: Step): boolean {
  return startsLine(step)
    ? step.kind === "event"
    : !OWNERLESS_KINDS.includes(step.kind);
}

function StepLine({ step }: { step: Step }) {
  const { kind, text, at } = step;
  const classes = startsLine(step) ? "step line" : `step is-${kind}`;
  if (!at || !canReveal(at)) {
    return (
      <p class={classes}>
        <span>
          <Words text={text} />
        </span>
      </p>
    );
  }
  return (
    <button
      class={classes}
      tabindex={-1}
      title={`Show ${baseName(at.file)}, line ${at.line}`}
      onClick={() => reveal(at)}
    >
      <span>
        <Words text={text} />
      </span>
      <small>line {at.line}</small>
    </button>
  );
}
