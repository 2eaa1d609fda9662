// Deleting. A project goes to the bin whole, with its game and its baseline, and stays until it is emptied.

import { computed } from "@preact/signals";

import { showNotice } from "../notices.tsx";
import { DEFAULT_EXAMPLE_ID } from "./examples.ts";
import { change, openById, opened, ownProjects } from "./open-work.ts";
import { keep, storedProjects } from "./store.ts";

export const binned = computed(() =>
  storedProjects.value.filter(({ isInBin }) => isInBin),
);

export function moveToBin(): void {
  const { id, title } = opened.value;
  change({ isInBin: true });
  openById(ownProjects.value[0]?.id ?? DEFAULT_EXAMPLE_ID);
  showNotice({
    text: `“${title}” is in the bin.`,
    action: { label: "Bring it back", run: () => bringBack(id) },
  });
}

export function bringBack(id: string): void {
  // Another tab may have emptied the bin.
  if (binned.value.some((each) => each.id === id)) keep(id, { isInBin: false });
  openById(id);
}
