// Opens files from the visitor's disk. They are laid over a copy of the open work, so that a
// ruleset and its scenario can come one at a time.

import { errorMessage } from "../format.ts";
import { dismissNotice, showError } from "../notices.tsx";
import { createWork, systems, work } from "./open-work.ts";
import { normalizeText } from "./parse.ts";
import { rulesetChain, withScenarioUsing } from "./rulesets.ts";
import { usedRuleset } from "./use-line.ts";
import {
  MAX_TEXT_BYTES,
  type TextFile,
  type Work,
  findRuleset,
  withRuleset,
} from "./work.ts";

const RULESET_NAME = /\.ron$/i;
const SCENARIO_NAME = /\.harm$/i;

export async function openFiles(picked: File[]): Promise<void> {
  try {
    const files = await Promise.all(picked.map(readFile));
    const rulesets = files.filter(({ name }) => RULESET_NAME.test(name));
    const scenarios = files.filter(({ name }) => SCENARIO_NAME.test(name));
    if (scenarios.length > 1) {
      throw new Error(
        "Open one scenario at a time, with any rulesets that it needs.",
      );
    }

    const [scenario] = scenarios;
    const next = withFiles(work.value, scenario, rulesets);
    dismissNotice();
    const mainFile = scenario ?? rulesets[0];
    if (mainFile) createWork(mainFile.name, withoutLeftovers(next, rulesets));
  } catch (thrown) {
    showError(errorMessage(thrown));
  }
}

function withFiles(
  base: Work,
  scenario: TextFile | undefined,
  rulesets: TextFile[],
): Work {
  const next = rulesets.reduce(withRuleset, base);
  if (scenario) return { ...next, scenario };

  // Rulesets that come alone are meant to be played, so the scenario must lead to one of them.
  const chain = rulesetChain(next, systems.value);
  const isOneInUse = rulesets.some((file) => chain.includes(file));
  const [first] = rulesets;
  return first && !isOneInUse ? withScenarioUsing(next, first.name) : next;
}

/** Drops the earlier work's rulesets that the scenario no longer leads to. */
function withoutLeftovers(next: Work, added: TextFile[]): Work {
  if (!usedRuleset(next.scenario.text)) return next;
  const wanted = [...rulesetChain(next, systems.value), ...added];
  const kept = new Set(wanted.map(({ name }) => findRuleset(next, name)));
  return { ...next, rulesets: next.rulesets.filter((file) => kept.has(file)) };
}

async function readFile(file: File): Promise<TextFile> {
  const { name } = file;
  if (!RULESET_NAME.test(name) && !SCENARIO_NAME.test(name)) {
    throw new Error(
      `“${name}” is neither a ruleset (.ron) nor a scenario (.harm).`,
    );
  }
  if (file.size > MAX_TEXT_BYTES) {
    throw new Error(
      `“${name}” is too large: the workbench opens files of up to 1 MB.`,
    );
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    const decoder = new TextDecoder(encodingOf(bytes), { fatal: true });
    return { name, text: normalizeText(decoder.decode(bytes)) };
  } catch {
    throw new Error(
      `“${name}” is not UTF-8 text. Save it again, with UTF-8 as its encoding.`,
    );
  }
}

/** UTF-16 is known by its byte-order mark. */
function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return "utf-8";
}
