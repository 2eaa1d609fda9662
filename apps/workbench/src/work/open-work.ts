// The project that is open in this tab, and what can be done to it. A link becomes one of the visitor's
// own at its first change of any kind, and an example at the first change to its texts.

import { batch, computed, signal } from "@preact/signals";
import type { Bundled } from "harm-wasm";

import { dismissNotice } from "../notices.tsx";
import { DEFAULT_EXAMPLE_ID, listExamples } from "./examples.ts";
import { ofThisTabOrTheLast } from "./habits.ts";
import {
  NO_BELONGINGS,
  type Project,
  type Task,
  newProject,
} from "./project.ts";
import { keep, readBelongings, readProject, storedProjects } from "./store.ts";
import type { Work } from "./work.ts";

/** The id of work that came in a link, and has not been changed. */
export const LINK_ID = "link";

interface Link {
  fragment: string;
  project: Project;
}

type Origin = "own" | "example" | "link";

export const systems = signal<Bundled[]>([]);
export const examples = computed(() => listExamples(systems.value));
export const ownProjects = computed(() =>
  storedProjects.value.filter(({ isInBin }) => !isInBin),
);

/** It stays in the Open menu while other work is looked at. */
export const link = signal<Link | undefined>(undefined);
const isLinkOpen = signal(false);

/** The own project or example that is open, or was before the link. */
export const lastOpenedId = ofThisTabOrTheLast("open", DEFAULT_EXAMPLE_ID);

export const opened = computed<Project & { id: string; origin: Origin }>(() => {
  if (isLinkOpen.value && link.value) {
    return { ...link.value.project, id: LINK_ID, origin: "link" };
  }
  const own = readProject(lastOpenedId.value);
  if (own) return { ...own, id: lastOpenedId.value, origin: "own" };

  const { id, title, work } = exampleOrDefault(lastOpenedId.value);
  const project = { ...newProject(title, { work }), ...readBelongings(id) };
  return { ...project, id, origin: "example" };
});

export const work = computed(() => opened.value.work);
export const strategy = computed(() => opened.value.strategy);
const caseName = computed(() => opened.value.caseName);

/** It is the same object until one of its parts changes. */
export const task = computed<Task>(() => ({
  work: work.value,
  strategy: strategy.value,
  caseName: caseName.value,
}));

/** Goes up when other work is opened, and not on a change, even one that gives a new id. */
export const openCount = signal(0);

/** The one way to change the open project. */
export function change(changes: Partial<Project>): void {
  const { id, origin, ...project } = opened.peek();
  if (origin === "own" || (origin === "example" && !changes.work)) {
    keep(id, changes);
    return;
  }
  batch(() => {
    // What was done with an example goes with the visitor's copy, and leaves the example fresh.
    if (origin === "example") keep(id, NO_BELONGINGS);
    else link.value = undefined;
    show(keepAsNew({ ...project, ...changes }));
  });
}

export function editWork(edited: Work): void {
  change({ work: edited });
}

/** Starts a project of the visitor's own, beside the others. */
export function createProject(title: string, created: Work): void {
  openById(keepAsNew(newProject(title, { work: created })));
}

/** If nothing has this id, it opens the default example. */
export function openById(id: string): void {
  batch(() => {
    dismissNotice();
    show(id);
    openCount.value++;
  });
}

/** Puts the address in step too, so that a reload leads to the same work. */
function show(id: string): void {
  isLinkOpen.value = id === LINK_ID;
  if (id !== LINK_ID) lastOpenedId.value = id;

  const fragment = id === LINK_ID ? (link.peek()?.fragment ?? "") : "";
  if (location.hash !== fragment) {
    // A new entry, so that the browser's Back still leads to a link that was left.
    history.pushState(null, "", location.pathname + location.search + fragment);
  }
}

function keepAsNew(project: Project): string {
  // Not `randomUUID`, which a page that is served over plain HTTP does not have.
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  keep(id, { ...project, title: unusedTitle(project.title) });
  return id;
}

function unusedTitle(wanted: string): string {
  const taken = new Set(storedProjects.peek().map(({ title }) => title));
  let title = wanted;
  for (let count = 2; taken.has(title); count++) {
    title = `${wanted} ${count}`;
  }
  return title;
}

function exampleOrDefault(wanted: string) {
  const withId = (id: string) => examples.value.find((each) => each.id === id);
  const example = withId(wanted) ?? withId(DEFAULT_EXAMPLE_ID);
  if (!example) throw new Error("the bundled systems have not been loaded");
  return example;
}
