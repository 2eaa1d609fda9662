// A list of problems, each with a link to its place in the texts.

import type { Problem } from "harm-wasm";

import { Words } from "../words.tsx";
import { baseName } from "../work/work.ts";
import { canReveal, reveal } from "./showing.ts";

const MAX_PROBLEMS = 50;

const HEADINGS: Record<Problem["severity"], string> = {
  error: "Error",
  failure: "Does not hold",
  warning: "Warning",
  note: "Note",
};

export function Problems({ problems }: { problems: Problem[] }) {
  return (
    <ul class="problems">
      {problems.slice(0, MAX_PROBLEMS).map((problem) => (
        <ProblemItem problem={problem} />
      ))}
    </ul>
  );
}

function ProblemItem({ problem }: { problem: Problem }) {
  const { severity, message, help, at, related } = problem;
  return (
    <li class={severity}>
      <strong>{HEADINGS[severity]}: </strong>
      <Words text={message} />{" "}
      {at && canReveal(at) && (
        <button class="link" onClick={() => reveal(at)}>
          {baseName(at.file)}, line {at.line}
        </button>
      )}
      {help && (
        <p>
          <Words text={help} />
        </p>
      )}
      {related.length > 0 && <Problems problems={related} />}
    </li>
  );
}
