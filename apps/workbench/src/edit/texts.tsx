// The scenario and the ruleset, with what is wrong in them.

import { clsx } from "clsx";

import { checked } from "./checking.ts";
import { Problems } from "./problems.tsx";
import { RulesetPane } from "./ruleset-pane.tsx";
import { ScenarioPane } from "./scenario-pane.tsx";
import { verdict } from "./verdict.ts";

export function Texts() {
  const { problems, isFinal } = verdict.value;
  const toUnderline = isFinal ? problems : undefined;
  return (
    <div class="texts" id="texts">
      <ScenarioPane problems={toUnderline} />
      <RulesetPane problems={toUnderline} />
      <section
        id="problems"
        class={clsx("verdict", !isFinal && "solving")}
        aria-label="Problems"
        aria-live="polite"
        aria-busy={!isFinal}
        tabindex={-1}
      >
        {problems.length > 0 ? (
          <Problems problems={problems} />
        ) : (
          <p>{isFinal ? allIsWell() : "Checking…"}</p>
        )}
      </section>
    </div>
  );
}

function allIsWell(): string {
  const hasOtherCases = (checked.value?.cases.length ?? 0) > 1;
  return hasOtherCases
    ? "✓ No problems in this case. The other cases have not been played."
    : "✓ No problems";
}
