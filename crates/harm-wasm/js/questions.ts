// A designer's further questions, and any answer as a page. Each solves at least once, and so may take long.

import { call } from "./calls.js";
import type {
  Format,
  Levers,
  LeversRequest,
  Renderable,
  SweepRequest,
  Tuning,
  Why,
  WhyRequest,
} from "./types/index.js";

/** What turns a true-or-false measure true, as `harm why --json` gives it. */
export function why(request: WhyRequest): Why {
  return JSON.parse(call("why", request)) as Why;
}

/** The values at which all of a scenario's targets hold, as `harm tune --json` gives them. */
export function tune(request: SweepRequest): Tuning {
  return JSON.parse(call("tune", request)) as Tuning;
}

/** How far one step of each setting and stat moves a measure, as `harm levers --json` gives it. */
export function levers(request: LeversRequest): Levers {
  return JSON.parse(call("levers", request)) as Levers;
}

/** Makes the call of this name, and gives its answer as text, CSV, a chart or a whole page. */
export function render<Name extends keyof Renderable>(
  name: Name,
  request: Renderable[Name],
  format: Format,
): string {
  return JSON.parse(call(name, { ...request, format })) as string;
}
