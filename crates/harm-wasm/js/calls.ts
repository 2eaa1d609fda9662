// The calls that need no game: checking, describing and solving.

import { send } from "./bridge.js";
import { HarmError } from "./error.js";
import { withFiles } from "./files.js";
import * as wasm from "./module/harm.js";
import { freshSeed } from "./seed.js";
import type {
  Axis,
  Bounded,
  Bundled,
  Checked,
  Cursor,
  Format,
  HandoutFormat,
  Loading,
  OfDice,
  OfRuleset,
  OfScenario,
  Outline,
  Playthrough,
  Report,
  Sampling,
  Seed,
  Solving,
  Source,
} from "./types/index.js";
import { Cancelled, callWatched } from "./watch.js";

/** The fields of every call. Each call takes only its own. */
type AnyRequest = Loading &
  Solving &
  Sampling & {
    axes?: Axis[];
    dice?: string[];
    measure?: string;
    names?: string[];
    format?: Format | HandoutFormat | (Format | "json" | "rows")[];
    all_rules?: boolean;
    before?: string | Source;
    after?: string | Source;
    snapshot?: string;
    file?: string;
    at?: Cursor;
    new_name?: string;
    scenarios?: (string | Source)[];
  };

/** Makes any call by name, and gives its reply as JSON text, in which numbers past 2⁵³ are still exact. */
export function call(name: string, request: AnyRequest = {}): string {
  const { watch, ...rest } = request;
  const receiver = (json: string): string =>
    watch ? callWatched(name, json, watch) : wasm.call(name, json);
  try {
    return withFiles(rest, (whole) => send(whole, receiver));
  } catch (thrown) {
    throw thrown instanceof Cancelled ? thrown.thrown : thrown;
  }
}

/** The release of harm inside this package. */
export function version(): string {
  return JSON.parse(call("version")) as string;
}

/** The systems that come with harm. */
export function bundled(): Bundled[] {
  return JSON.parse(call("bundled")) as Bundled[];
}

/** Finds what is wrong with a ruleset or a scenario. It throws only if the request itself is wrong. */
export function check(request: OfRuleset): Checked {
  try {
    return withFiles(request, (whole) => {
      const checked = JSON.parse(call("check", whole)) as Checked;
      if (checked.ok) return checked;
      // Thrown, so that `withFiles` supplies a missing file and tries again.
      throw new HarmError({ ...checked, kind: "input", message: "" });
    });
  } catch (thrown) {
    if (!(thrown instanceof HarmError) || thrown.kind !== "input") throw thrown;
    return {
      ok: false,
      problems: thrown.problems,
      missing_files: thrown.missing_files,
    };
  }
}

/** A ruleset's settings, sheet, events and questions. */
export function outline(request: OfRuleset): Outline {
  return JSON.parse(call("outline", request)) as Outline;
}

/** A ruleset as a page of Markdown, for people. */
export function rulebook(request: OfRuleset): string {
  return JSON.parse(call("rulebook", request)) as string;
}

/** A page or two for players, with a blank sheet, as `harm doc --players` gives it. It is Markdown unless told. */
export function handout(
  request: OfRuleset & { format?: HandoutFormat },
): string {
  return JSON.parse(call("handout", request)) as string;
}

/** The names of a scenario's cases. Any other call takes one of them as `case`. */
export function cases(request: OfScenario): string[] {
  return JSON.parse(call("cases", request)) as string[];
}

/** A scenario's lines that make its characters, for a new `Game` to `play`. */
export function cast(request: OfScenario): string {
  return JSON.parse(call("cast", request)) as string;
}

/** The exact odds of some dice, as `harm dice --json` gives them. Each measure is named by its expression. */
export function dice(request: OfDice & Bounded): Report {
  return JSON.parse(call("dice", request)) as Report;
}

/** Rolls some dice once. The steps show every face, and `measures` each result. Without a seed, one is drawn. */
export function roll(request: OfDice & { seed?: Seed }): Playthrough {
  const seed = request.seed ?? freshSeed();
  return JSON.parse(call("roll", { ...request, seed })) as Playthrough;
}

/** Plays a scenario once, as `harm run --json` does, or under best play. Without a seed, one is drawn. */
export function run(
  request: OfScenario &
    Bounded &
    Pick<Solving, "minimize" | "maximize" | "gm" | "seed">,
): Playthrough {
  const seed = request.seed ?? freshSeed();
  return JSON.parse(call("run", { ...request, seed })) as Playthrough;
}

/** A scenario's exact odds, as `harm odds --json` gives them. It may take long: in a browser, use a worker. */
export function odds(request: OfScenario & Solving): Report {
  return JSON.parse(call("odds", request)) as Report;
}

/** A scenario's odds from many playings, as `harm sim --json` gives them. */
export function sim(request: OfScenario & Sampling): Report {
  return JSON.parse(call("sim", request)) as Report;
}
