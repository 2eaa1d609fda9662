// The work that is open. An example or a link becomes one of the visitor's own at its first edit, and never replaces one.

import { batch, computed, signal } from "@preact/signals";
import type { Bundled } from "harm-wasm";

import { notice } from "../notice.tsx";
import { reason } from "../words.ts";
import { FIRST_SIGHT, examples } from "./examples.ts";
import { fromFragment } from "./link.ts";
import { forget, keep, keptWorks, recall, store } from "./storage.ts";
import { type Work, chain } from "./work.ts";

interface Opened {
  /** An example's path, a kept work's id, or `LINK`. */
  id: string;
  title: string;
  work: Work;
}

export const LINK = "link";

export const systems = signal<Bundled[]>([]);
export const allExamples = computed(() => examples(systems.value));
export const kept = signal(keptWorks());
export const opened = signal<Opened>({
  id: "",
  title: "",
  work: { scenario: { name: "", text: "" }, rulesets: [] },
});
export const work = computed(() => opened.value.work);
export const isOwn = computed(() =>
  kept.value.some(({ id }) => id === opened.value.id),
);
export const rulesetsInUse = computed(() => chain(work.value, systems.value));

/** Goes up when other work is opened, and not on an edit. */
export const openings = signal(0);

function show(next: Opened) {
  batch(() => {
    opened.value = next;
    openings.value++;
  });
}

/** The address and a reload should lead to this work, and no longer to a link's. */
function settle(id: string) {
  store("open", id);
  if (location.hash)
    history.replaceState(null, "", location.pathname + location.search);
}

export function open(id: unknown): void {
  const all = [...kept.value, ...allExamples.value];
  const next =
    all.find((each) => each.id === id) ??
    all.find((each) => each.id === FIRST_SIGHT);
  if (!next) return;
  notice.value = undefined;
  settle(next.id);
  show(next);
}

export function edit(next: Work): void {
  if (isOwn.value) keepAs({ ...opened.value, work: next });
  else
    keepAs({
      id: freshId(),
      title: freshTitle(opened.value.title),
      work: next,
    });
}

/** Starts a work of the visitor's own, beside the others. */
export function begin(title: string, work: Work): void {
  batch(() => {
    keepAs({ id: freshId(), title: freshTitle(title), work });
    openings.value++;
  });
}

export function rename(title: string): void {
  keepAs({ ...opened.value, title });
}

export function discard(): void {
  const gone = opened.value;
  forget(gone.id);
  kept.value = kept.value.filter(({ id }) => id !== gone.id);
  open(kept.value[0]?.id);
  const run = () => {
    notice.value = undefined;
    begin(gone.title, gone.work);
  };
  notice.value = {
    text: `Deleted “${gone.title}”.`,
    action: { label: "Bring it back", run },
  };
}

function keepAs(next: Opened) {
  const entry = { ...next, edited: Date.now() };
  keep(entry);
  settle(next.id);
  batch(() => {
    kept.value = [entry, ...kept.value.filter(({ id }) => id !== next.id)];
    opened.value = next;
  });
}

function freshId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

function freshTitle(wanted: string): string {
  let title = wanted;
  for (
    let count = 2;
    kept.value.some((other) => other.title === title);
    count++
  )
    title = `${wanted} ${count}`;
  return title;
}

async function followLink() {
  try {
    const work = await fromFragment(location.hash);
    show({ id: LINK, title: `${work.scenario.name} (shared)`, work });
    const own =
      kept.value.find(({ id }) => id === recall("open")) ?? kept.value[0];
    notice.value = {
      text: `Opened from a link. ${own ? "Your own work is untouched, and an" : "An"} edit makes a copy of your own.`,
      action: own && { label: "Back to my work", run: () => open(own.id) },
    };
  } catch (thrown) {
    if (!opened.value.id) open(recall("open"));
    notice.value = { text: reason(thrown), isError: true };
  }
}

export async function start(bundled: Bundled[]): Promise<void> {
  systems.value = bundled;
  if (location.hash) await followLink();
  else open(recall("open"));
  addEventListener("hashchange", () => {
    if (location.hash) void followLink();
    else open(recall("open"));
  });
  // Another tab has edited something. If it is open here too, an edit here must start from theirs.
  addEventListener("storage", () => {
    const works = keptWorks();
    const same = works.find(({ id }) => id === opened.value.id);
    batch(() => {
      kept.value = works;
      if (same && JSON.stringify(same.work) !== JSON.stringify(work.value))
        opened.value = same;
    });
  });
}
