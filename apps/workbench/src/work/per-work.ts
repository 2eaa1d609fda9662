// State that belongs to the open work without being in its texts, such as a game or a baseline.

import { computed, effect, signal } from "@preact/signals";

import { LINK_ID, NOTHING_OPEN, openCount, opened } from "./open-work.ts";
import { attachmentKey } from "./own-works.ts";
import { readStored, removeStored, writeStored } from "./storage.ts";

export interface PerWorkSignal<T> {
  value: T;
  /** Reads the value without subscribing to it. */
  peek(): T;
}

/** A value, which holds only until other work is opened. */
interface Stamped<T> {
  openCount: number;
  value: T;
}

const workId = computed(() => opened.value.id);

/**
 * Like a signal, with a value for each work that survives a reload. The value is the last one set
 * since the work was opened, or else the stored one, or else `empty`.
 *
 * `name` is part of the storage key. `trim` gives the part of a value that is worth storing.
 */
export function perWorkSignal<T>(
  name: string,
  empty: T,
  trim = (value: T) => value,
): PerWorkSignal<T> {
  const stored = computed<Stamped<T>>(() => {
    const value = readStored(attachmentKey(workId.peek(), name)) as
      T | undefined;
    return { openCount: openCount.value, value: value ?? empty };
  });
  const lastSet = signal<Stamped<T> | undefined>(undefined);
  const current = computed(() =>
    lastSet.value?.openCount === openCount.value ? lastSet.value : stored.value,
  );

  effect(() => {
    const id = workId.value;
    const stamped = current.value;
    if (id === NOTHING_OPEN.id || id === LINK_ID) return undefined;

    const key = attachmentKey(id, name);
    if (stamped.value === empty) {
      removeStored(key);
    } else {
      writeStored(key, trim(stamped.value));
    }

    // An example's first edit gives the work a new id. The value moves to that, and leaves this.
    return () => {
      const isSameWork = openCount.peek() === stamped.openCount;
      if (isSameWork && workId.peek() !== id) removeStored(key);
    };
  });

  return {
    get value() {
      return current.value.value;
    },
    set value(value) {
      lastSet.value = { openCount: openCount.peek(), value };
    },
    peek: () => current.peek().value,
  };
}
