// Light or dark: the device's, until the visitor picks.

import { computed, effect, signal } from "@preact/signals";

import { readStored, writeStored } from "./work/storage.ts";

const STORAGE_KEY = "dark";

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const deviceIsDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => {
  deviceIsDark.value = darkQuery.matches;
});

const pickedDark = signal(readStored(STORAGE_KEY));

export const isDark = computed(() =>
  Boolean(pickedDark.value ?? deviceIsDark.value),
);

export function switchTheme(): void {
  pickedDark.value = !isDark.value;
  writeStored(STORAGE_KEY, pickedDark.value);
}

effect(() => {
  document.documentElement.classList.toggle("dark", isDark.value);
});
