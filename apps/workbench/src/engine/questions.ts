// The jobs for a designer's further questions. harm draws and words each answer, as the command does.

import * as harm from "harm-wasm";

import type { Task } from "../work/project.ts";
import {
  SAMPLING_SEED,
  SOLVER_MEMORY_MB,
  edited,
  scenarioOf,
} from "./requests.ts";

/** One question may solve dozens of times, so each gets a small share, and is sampled past that. */
const EFFORT = {
  work: 0.2,
  or_sample: true,
  trials: 2_000,
  seed: SAMPLING_SEED,
};

export interface Finding<Data> {
  data: Data;
  svg: string;
  text: string;
  html: string;
}

/** The scenario's odds, with one measure read after each round. */
export function overTime(task: Task, measure: string): harm.Report {
  const { work } = task;
  const headings = edited(work, work.scenario).headings();
  const ends = headings
    .flatMap((heading) => [heading, ...heading.children])
    .filter(({ sort, name }) => sort === "measure" && name === measure)
    .map(({ whole }) => whole.utf16[1]);
  const text = ends.reduceRight(
    (whole, end) => `${whole.slice(0, end)} each round${whole.slice(end)}`,
    work.scenario.text,
  );
  return harm.odds({ ...asked(task), scenario: { ...work.scenario, text } });
}

export function why(task: Task, measure: string): Finding<harm.Why> {
  return find("why", { ...asked(task), measure });
}

export function levers(task: Task, measure: string): Finding<harm.Levers> {
  return find("levers", { ...asked(task), measure });
}

export function tune(task: Task, axes: harm.Axis[]): Finding<harm.Tuning> {
  return find("tune", { ...asked(task), axes });
}

function asked(task: Task): harm.OfScenario & harm.Solving {
  return {
    ...scenarioOf(task),
    ...task.strategy,
    ...EFFORT,
    memory_mb: SOLVER_MEMORY_MB,
  };
}

function find<Name extends "why" | "levers" | "tune", Data>(
  name: Name,
  request: harm.Renderable[Name],
): Finding<Data> {
  const reply = harm.call(name, {
    ...request,
    format: ["json", "svg", "text", "html"],
  });
  const [data, svg, text, html] = JSON.parse(reply) as [
    Data,
    string,
    string,
    string,
  ];
  return { data, svg, text, html };
}
