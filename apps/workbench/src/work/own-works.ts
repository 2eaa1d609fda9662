// The visitor's own works, as the browser keeps them between visits.
// Each has a key of its own, so two tabs never overwrite each other's.

import { showError } from "../notices.tsx";
import { fieldsOf, parseWork } from "./parse.ts";
import {
  readStored,
  removeStored,
  storedKeysStartingWith,
  writeStored,
} from "./storage.ts";
import type { TitledWork } from "./work.ts";

const WORK_PREFIX = "work/";

export interface OwnWork extends TitledWork {
  /** When it was last changed, as `Date.now()` gives it. */
  edited: number;
}

/** The key of something that goes with a work, such as its game or its baseline. */
export function attachmentKey(workId: string, name: string): string {
  return `beside/${workId}/${name}`;
}

/** The latest first. Any that is damaged is left out. */
export function loadOwnWorks(): OwnWork[] {
  return storedKeysStartingWith(WORK_PREFIX)
    .map(loadOwnWork)
    .filter((own) => own !== undefined)
    .sort((a, b) => b.edited - a.edited);
}

function loadOwnWork(key: string): OwnWork | undefined {
  const { title, edited, work } = fieldsOf(readStored(key));
  try {
    return {
      id: key.slice(WORK_PREFIX.length),
      title: String(title),
      edited: Number(edited),
      work: parseWork(work),
    };
  } catch {
    return undefined;
  }
}

export function storeOwnWork({ id, title, work, edited }: OwnWork): void {
  const isStored = writeStored(WORK_PREFIX + id, { title, work, edited });
  if (!isStored) {
    showError(
      "This browser's storage is full or switched off, so this work will not survive a reload. Download it.",
    );
  }
}

export function removeOwnWork(id: string): void {
  removeStored(WORK_PREFIX + id);
  for (const key of storedKeysStartingWith(attachmentKey(id, ""))) {
    removeStored(key);
  }
}
