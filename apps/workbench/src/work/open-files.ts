// Opens files from the visitor's disk. They are laid over a copy of the open work, so that a
// ruleset and its scenario can come one at a time.

import { JobRunner } from "../engine/runner.ts";
import { errorMessage } from "../format.ts";
import { showError } from "../notices.tsx";
import { createProject, work } from "./open-work.ts";
import { MAX_RULESETS, normalizeText } from "./parse.ts";
import { type Survey, withScenarioUsing } from "./rulesets.ts";
import {
  MAX_TEXT_BYTES,
  RULESET_NAME,
  SCENARIO_NAME,
  type TextFile,
  type Work,
  baseName,
  withRuleset,
} from "./work.ts";

const runner = new JobRunner();

export async function openFiles(picked: File[]): Promise<void> {
  try {
    const files = await Promise.all(picked.map(readFile));
    const rulesets = files.filter(({ name }) => RULESET_NAME.test(name));
    const scenarios = files.filter(({ name }) => SCENARIO_NAME.test(name));
    const [scenario, another] = scenarios;
    if (another) {
      throw new Error(
        "Open one scenario at a time, with any rulesets that it needs.",
      );
    }
    if (files.length === 0) return;

    const next = scenario
      ? await withScenario(work.value, scenario, rulesets)
      : await withRulesetsAlone(work.value, rulesets);
    if (next.rulesets.length > MAX_RULESETS) {
      throw new Error(`One work can hold up to ${MAX_RULESETS} rulesets.`);
    }
    createProject((scenario ?? rulesets[0] ?? next.scenario).name, next);
  } catch (thrown) {
    showError(errorMessage(thrown));
  }
}

/** The earlier rulesets stay, since a file that is still to come may need one, unless these files are whole. */
async function withScenario(
  base: Work,
  scenario: TextFile,
  rulesets: TextFile[],
): Promise<Work> {
  const alone = { scenario, rulesets };
  const isWhole = rulesets.length > 0 && !(await survey(alone)).isCutShort;
  return isWhole ? alone : rulesets.reduce(withRuleset, { ...base, scenario });
}

/** They are meant to be played, so the scenario is made to use the one that extends the rest. */
async function withRulesetsAlone(
  base: Work,
  rulesets: TextFile[],
): Promise<Work> {
  const next = rulesets.reduce(withRuleset, base);
  const { references, chain, isCutShort } = await survey(next);
  const isExtended = ({ name }: TextFile) =>
    references.some(
      ({ from, target }) =>
        RULESET_NAME.test(from.name) && baseName(target) === name,
    );
  const topmost = rulesets.find((file) => !isExtended(file));

  // A scenario that is waiting for a file goes on waiting.
  if (!topmost || isCutShort || chain.includes(topmost.name)) return next;
  return withScenarioUsing(next, topmost.name);
}

async function survey(surveyed: Work): Promise<Survey> {
  const result = await runner.run("survey", surveyed);
  if (result?.value) return result.value;
  const why =
    result?.failure.problems[0]?.message ?? "others were opened first";
  throw new Error(`These files were not opened: ${why}.`);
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
