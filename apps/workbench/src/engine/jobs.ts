// Everything that the page asks of harm. Jobs run in a worker that may be ended at any moment, so
// none may need what an earlier one left.

import * as harm from "harm-wasm";

import type { Task } from "../work/project.ts";
import * as checking from "./checking.ts";
import { play } from "./move.ts";
import * as questions from "./questions.ts";
import { rulesOf } from "./requests.ts";
import * as solving from "./solving.ts";

export const jobs = {
  ...checking,
  ...solving,
  ...questions,
  play,
  rulebook,
  handout,
};

export type Jobs = typeof jobs;

function rulebook(task: Task): string {
  return harm.rulebook(rulesOf(task));
}

function handout(task: Task): string {
  return harm.handout({ ...rulesOf(task), format: "html" });
}
