import type { Problem } from "harm-wasm";

import { baseName } from "../work/work.ts";
import { canReveal, reveal } from "./checking.ts";

const HEADS = {
  error: "Error",
  failure: "Does not hold",
  warning: "Warning",
  note: "Note",
};

/** harm puts the user's own words in backticks. */
function Sentence({ text }: { text: string }) {
  return (
    <>
      {text
        .slice(0, 5000)
        .split("`")
        .map((part, at) => (at % 2 ? <code>{part}</code> : part))}
    </>
  );
}

export function Problems({ problems }: { problems: Problem[] }) {
  return (
    <ul class="problems">
      {problems.slice(0, 50).map(({ severity, message, help, at, related }) => (
        <li class={severity}>
          <strong>{HEADS[severity]}: </strong>
          <Sentence text={message} />{" "}
          {at && canReveal(at) && (
            <button class="link" onClick={() => reveal(at)}>
              {baseName(at.file)}, line {at.line}
            </button>
          )}
          {help && (
            <p>
              <Sentence text={help} />
            </p>
          )}
          {related.length > 0 && <Problems problems={related} />}
        </li>
      ))}
    </ul>
  );
}
