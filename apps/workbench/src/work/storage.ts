// What the browser keeps between visits. Each work has a key of its own, so two tabs never overwrite each other's.

import { notice } from "../notice.tsx";
import { type Work, asWork } from "./work.ts";

const PREFIX = "harm-workbench/1/";
const WORK = "work/";
const BESIDE = "beside/";

export interface Kept {
  id: string;
  title: string;
  edited: number;
  work: Work;
}

/** What is stored under a key, or nothing if it is missing or damaged, or storage is barred. */
export function recall(key: string): unknown {
  try {
    return (
      JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined
    );
  } catch {
    return undefined;
  }
}

/** With no value, it forgets the key. */
export function store(key: string, value?: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keep({ id, ...kept }: Kept): void {
  if (store(WORK + id, kept)) return;
  const text =
    "This browser's storage is full or switched off, so this work will not survive a reload. Download it.";
  notice.value = { text, isError: true };
}

export function forget(id: string): void {
  store(WORK + id);
  for (const key of storedKeys(`${BESIDE}${id}/`)) store(key);
}

export function storeBeside(id: string, name: string, value: unknown): void {
  store(`${BESIDE}${id}/${name}`, value);
}

export function recallBeside(id: string, name: string): unknown {
  return recall(`${BESIDE}${id}/${name}`);
}

/** The latest first. */
export function keptWorks(): Kept[] {
  const read = (key: string) => {
    const { title, edited, work } = Object(recall(key)) as Record<
      string,
      unknown
    >;
    try {
      return [
        {
          id: key.slice(WORK.length),
          title: String(title),
          edited: Number(edited),
          work: asWork(work),
        },
      ];
    } catch {
      return [];
    }
  };
  return storedKeys(WORK)
    .flatMap(read)
    .sort((a, b) => b.edited - a.edited);
}

function storedKeys(start: string): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(PREFIX + start) ? [key.slice(PREFIX.length)] : [],
    );
  } catch {
    return [];
  }
}
