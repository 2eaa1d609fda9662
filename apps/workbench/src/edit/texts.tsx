// The scenario and the ruleset, with what is wrong in them.

import { clsx } from "clsx";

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
          <p>{isFinal ? "✓ No problems" : "Checking…"}</p>
        )}
      </section>
    </div>
  );
}
