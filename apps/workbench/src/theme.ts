// Light or dark: the device's, until the visitor picks.

import { computed, effect, signal } from "@preact/signals";

import { recall, store } from "./work/storage.ts";

const query = matchMedia("(prefers-color-scheme: dark)");
const device = signal(query.matches);
query.addEventListener("change", () => (device.value = query.matches));

const picked = signal(recall("dark"));

export const isDark = computed(() => Boolean(picked.value ?? device.value));

export function switchTheme(): void {
  picked.value = !isDark.value;
  store("dark", picked.value);
}

effect(
  () => void document.documentElement.classList.toggle("dark", isDark.value),
);
