// What New starts from.

import type { Bundled } from "harm-wasm";

import STARTER_SCENARIO from "./starter.harm?raw";
import STARTER_RULESET from "./starter.ron?raw";
import { withUsedRuleset } from "./use-line.ts";
import type { Work } from "./work.ts";

/** One track, one event and one question: the least that has odds. */
export function blankWork(title: string): Work {
  const stem = stemOf(title);
  return {
    scenario: {
      name: `${stem}.harm`,
      text: withUsedRuleset(STARTER_SCENARIO, `${stem}.ron`),
    },
    rulesets: [
      {
        name: `${stem}.ron`,
        text: STARTER_RULESET.replace('"Blank"', () => quoted(title)),
      },
    ],
  };
}

/** It changes nothing yet, and is tried on the system's own example. */
export function houseRule(
  title: string,
  system: Bundled,
  example: string,
): Work {
  const stem = stemOf(title);
  const text = `// Say here only what differs from ${system.title}. The Guide's Rulesets page has more, under House rules.
Ruleset(
    format: 1,
    name: ${quoted(title)},
    extends: "${system.name}",

    // To change one: "NAME": Change(VALUE). Ctrl+Space, inside the quotes, offers the names.
    settings: {
    },
)
`;
  return {
    scenario: {
      name: `${stem}.harm`,
      text: withUsedRuleset(example, `${stem}.ron`),
    },
    rulesets: [{ name: `${stem}.ron`, text }],
  };
}

function stemOf(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return words?.join("-") ?? "mine";
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}
