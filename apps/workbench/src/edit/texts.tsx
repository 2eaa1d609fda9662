// The scenario and the ruleset, with what is wrong in them.

import { computed } from "@preact/signals";
import type { Problem } from "harm-wasm";

import { solved } from "../odds/solving.ts";
import { work } from "../work/open-work.ts";
import { checked } from "./checking.ts";
import { Problems } from "./problems.tsx";
import { RulesetPane } from "./ruleset-pane.tsx";
import { ScenarioPane } from "./scenario-pane.tsx";

/**
 * The checker's problems, and those that only solving finds: a failed `expect`, a refusal or a
 * missed `target`. It is `undefined` until the checker has seen the latest edit.
 */
const problemsToUnderline = computed<Problem[] | undefined>(() => {
  if (checked.value?.work !== work.value) return undefined;
  const { problems } = checked.value;
  const hasErrors = problems.some(({ severity }) => severity === "error");
  if (hasErrors || solved.value?.work !== work.value) return problems;

  const { failure, report } = solved.value;
  return [...problems, ...(failure?.problems ?? report?.missed_targets ?? [])];
});

export function Texts() {
  return (
    <div class="texts" id="texts">
      <ScenarioPane problems={problemsToUnderline.value} />
      <RulesetPane problems={problemsToUnderline.value} />
      <section class="verdict" aria-label="Problems" aria-live="polite">
        <Verdict />
      </section>
    </div>
  );
}

function Verdict() {
  if (!checked.value) return <p>Checking…</p>;
  const { problems } = checked.value;
  if (problems.length === 0) return <p>✓ No problems</p>;
  return <Problems problems={problems} />;
}
