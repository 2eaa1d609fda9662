// The visitor's projects, as the browser keeps them. There is no other copy: the page draws what is
// read here, so it is in step with every other tab.
//
// A project's texts and name are under `work/ID`, and each of its belongings under `beside/ID/NAME`.
// A change writes only the keys that it touches, so one tab's move cannot undo another's edit.

import { batch, computed } from "@preact/signals";

import {
  fieldsOf,
  parseBaseline,
  parseProgress,
  parseStrategy,
  parseWork,
} from "./parse.ts";
import { type Belongings, NO_BELONGINGS, type Project } from "./project.ts";
import { readStored, storedKeysStartingWith, writeStored } from "./storage.ts";

const TEXTS_PREFIX = "work/";

type Texts = Omit<Project, keyof Belongings> & {
  /** When they were last changed, as `Date.now()` gives it. */
  edited: number;
};

const STORED_AS: Record<keyof Belongings, string> = {
  strategy: "strategy",
  caseName: "case",
  game: "game",
  rollsOwnDice: "own-dice",
  baseline: "baseline",
};
const PARTS = Object.keys(STORED_AS) as (keyof Belongings)[];

/** The latest first, those in the bin included. Any that is damaged is left out. */
export const storedProjects = computed(() =>
  storedKeysStartingWith(TEXTS_PREFIX)
    .flatMap((key) => {
      const id = key.slice(TEXTS_PREFIX.length);
      const texts = readTexts(id);
      return texts ? [{ id, ...texts }] : [];
    })
    .sort((a, b) => b.edited - a.edited),
);

export function readProject(id: string): Project | undefined {
  const texts = readTexts(id);
  return texts && { ...texts, ...readBelongings(id) };
}

export function readBelongings(id: string): Belongings {
  function read<Part extends keyof Belongings>(
    part: Part,
    parse: (json: unknown) => Belongings[Part],
  ): Belongings[Part] {
    return readStored(keyOf(id, part), parse) ?? NO_BELONGINGS[part];
  }
  return {
    strategy: read("strategy", parseStrategy),
    caseName: read("caseName", String),
    game: read("game", parseProgress),
    rollsOwnDice: read("rollsOwnDice", Boolean),
    baseline: read("baseline", parseBaseline),
  };
}

/** The one way to change what is kept. For a new project, `changes` is the whole of it. */
export function keep(id: string, changes: Partial<Project>): void {
  batch(() => {
    if ("work" in changes || "title" in changes || "isInBin" in changes) {
      const { title, work, isInBin } = { ...readTexts(id), ...changes };
      const edited = Date.now();
      writeStored(TEXTS_PREFIX + id, { title, work, edited, isInBin });
    }
    for (const part of PARTS.filter((each) => each in changes)) {
      const isUsual = changes[part] === NO_BELONGINGS[part];
      writeStored(keyOf(id, part), isUsual ? undefined : changes[part]);
    }
  });
}

export function forget(id: string): void {
  batch(() => {
    writeStored(TEXTS_PREFIX + id, undefined);
    keep(id, NO_BELONGINGS);
  });
}

function readTexts(id: string): Texts | undefined {
  return readStored(TEXTS_PREFIX + id, (json) => {
    const { title, edited, work, isInBin } = fieldsOf(json);
    return {
      title: String(title),
      edited: Number(edited),
      work: parseWork(work),
      isInBin: Boolean(isInBin),
    };
  });
}

function keyOf(id: string, part: keyof Belongings): string {
  return `beside/${id}/${STORED_AS[part]}`;
}
