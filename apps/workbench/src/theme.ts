// Light or dark: the device's, until the visitor picks.

import { computed, effect, signal } from "@preact/signals";

import { ofThisBrowser } from "./work/habits.ts";

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const deviceIsDark = signal(darkQuery.matches);
darkQuery.addEventListener("change", () => {
  deviceIsDark.value = darkQuery.matches;
});

const pickedDark = ofThisBrowser<boolean | undefined>("dark", undefined);

export const isDark = computed(() => pickedDark.value ?? deviceIsDark.value);

export function switchTheme(): void {
  pickedDark.value = !isDark.value;
}

effect(() => {
  document.documentElement.classList.toggle("dark", isDark.value);
});
