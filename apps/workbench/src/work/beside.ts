// State that belongs to the open work without being part of its texts, such as a game or a baseline.

import { computed, effect, signal } from "@preact/signals";

import { LINK, opened, openings } from "./desk.ts";
import { recallBeside, storeBeside } from "./storage.ts";

/** Like a signal, with a value for each work that survives a reload. `trim` gives what is worth storing. */
export function besideWork<T>(
  name: string,
  empty: T,
  trim = (value: T) => value,
): { value: T; peek: () => T } {
  const id = computed(() => opened.value.id);
  const recalled = computed(() => ({
    opening: openings.value,
    value: (recallBeside(id.peek(), name) as T | undefined) ?? empty,
  }));
  const changed = signal<typeof recalled.value | undefined>(undefined);
  const current = computed(() =>
    changed.value?.opening === openings.value ? changed.value : recalled.value,
  );
  effect(() => {
    const [key, { opening, value }] = [id.value, current.value];
    if (key === "" || key === LINK) return undefined;
    storeBeside(key, name, value === empty ? undefined : trim(value));
    // An example's first edit gives the work a new id, and this moves with it.
    return () => {
      if (openings.peek() === opening && id.peek() !== key)
        storeBeside(key, name, undefined);
    };
  });
  return {
    get value() {
      return current.value.value;
    },
    set value(value) {
      changed.value = { opening: openings.peek(), value };
    },
    peek: () => current.peek().value,
  };
}
