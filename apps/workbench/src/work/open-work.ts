// The work that is open, and what can be done to it. An example or a link becomes one of the
// visitor's own works at its first edit, and never replaces one.

import { batch, computed, signal } from "@preact/signals";
import type { Bundled } from "harm-wasm";

import { dismissNotice, showNotice } from "../notices.tsx";
import { DEFAULT_EXAMPLE_ID, listExamples } from "./examples.ts";
import { loadOwnWorks, removeOwnWork, storeOwnWork } from "./own-works.ts";
import { rulesetChain } from "./rulesets.ts";
import { readStored, writeStored } from "./storage.ts";
import type { TitledWork, Work } from "./work.ts";

/** The id of work that came in a link, and has not been edited. */
export const LINK_ID = "link";

/** What is open until the page has started. */
export const NOTHING_OPEN: TitledWork = {
  id: "",
  title: "",
  work: { scenario: { name: "", text: "" }, rulesets: [] },
};

const LAST_OPENED_KEY = "open";

export const systems = signal<Bundled[]>([]);
export const examples = computed(() => listExamples(systems.value));
export const ownWorks = signal(loadOwnWorks());

export const opened = signal(NOTHING_OPEN);
export const work = computed(() => opened.value.work);
export const isOwn = computed(() =>
  ownWorks.value.some(({ id }) => id === opened.value.id),
);
export const rulesetsInUse = computed(() =>
  rulesetChain(work.value, systems.value),
);

/** Goes up when other work is opened, and not on an edit, even one that changes the id. */
export const openCount = signal(0);

export function open(next: TitledWork): void {
  batch(() => {
    opened.value = next;
    openCount.value++;
  });
}

/** Opens an own work or an example. If there is none of this id, it opens the default example. */
export function openById(id: unknown): void {
  const all = [...ownWorks.value, ...examples.value];
  const next =
    all.find((each) => each.id === id) ??
    all.find((each) => each.id === DEFAULT_EXAMPLE_ID);
  if (!next) return;
  dismissNotice();
  rememberOpened(next.id);
  open(next);
}

export function lastOpenedId(): unknown {
  return readStored(LAST_OPENED_KEY);
}

export function editWork(edited: Work): void {
  if (isOwn.value) {
    saveAsOwn({ ...opened.value, work: edited });
  } else {
    saveAsOwn(newOwnWork(opened.value.title, edited));
  }
}

/** Starts a work of the visitor's own, beside the others. */
export function createWork(title: string, created: Work): void {
  batch(() => {
    saveAsOwn(newOwnWork(title, created));
    openCount.value++;
  });
}

export function renameWork(title: string): void {
  saveAsOwn({ ...opened.value, title });
}

export function deleteWork(): void {
  const deleted = opened.value;
  removeOwnWork(deleted.id);
  ownWorks.value = ownWorks.value.filter(({ id }) => id !== deleted.id);
  openById(ownWorks.value[0]?.id);

  function restore() {
    dismissNotice();
    createWork(deleted.title, deleted.work);
  }
  showNotice({
    text: `Deleted “${deleted.title}”.`,
    action: { label: "Bring it back", run: restore },
  });
}

/** Takes in what another tab has stored. If that is open here too, edits must start from theirs. */
export function reloadOwnWorks(): void {
  const stored = loadOwnWorks();
  const theirs = stored.find(({ id }) => id === opened.value.id);
  batch(() => {
    ownWorks.value = stored;
    if (theirs && JSON.stringify(theirs.work) !== JSON.stringify(work.value)) {
      opened.value = theirs;
    }
  });
}

function saveAsOwn(next: TitledWork): void {
  const own = { ...next, edited: Date.now() };
  storeOwnWork(own);
  rememberOpened(own.id);
  batch(() => {
    const others = ownWorks.value.filter(({ id }) => id !== own.id);
    ownWorks.value = [own, ...others];
    opened.value = next;
  });
}

/** Makes the address and a reload lead to this work, and no longer to a link's. */
function rememberOpened(id: string): void {
  writeStored(LAST_OPENED_KEY, id);
  if (location.hash) {
    history.replaceState(null, "", location.pathname + location.search);
  }
}

function newOwnWork(wantedTitle: string, contents: Work): TitledWork {
  // Not `randomUUID`, which a page that is served over plain HTTP does not have.
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return { id, title: unusedTitle(wantedTitle), work: contents };
}

function unusedTitle(wanted: string): string {
  const taken = new Set(ownWorks.value.map(({ title }) => title));
  let title = wanted;
  for (let count = 2; taken.has(title); count++) {
    title = `${wanted} ${count}`;
  }
  return title;
}
