// A game in progress, and its characters.

import { send } from "./bridge.js";
import { withFiles } from "./files.js";
import { Session } from "./module/harm.js";
import { freshSeed } from "./seed.js";
import type {
  GameOptions,
  Named,
  OfRuleset,
  Outcome,
  Outline,
  Problem,
  Question,
  Seed,
  Sheet,
  Value,
} from "./types/index.js";

/** One character of a {@link Game}. */
export interface Character {
  readonly name: string;
  /** Applies an event. */
  apply(event: string, values?: Named): Outcome;
  /** Why the rules would refuse an event, as far as they get without a roll or a choice. */
  refusal(event: string, values?: Named): string | null;
  /** The names of the events that are not barred now. */
  legalEvents(): string[];
  /** The value of an expression, such as the name of a track. */
  value(expression: string): Value;
  /** Its tracks, stats, lists and timers, as they stand. */
  sheet(): Sheet;
}

/** A game starts from a seed or from a save, and never from both. */
type Start = { seed?: Seed; save?: never } | { save: string; seed?: never };

/** Some characters under one ruleset. An event, a wait or a line is done whole or not at all. */
export class Game {
  readonly #session: Session;

  /** Starts a game from a seed (without one, one is drawn), or resumes one from a save. */
  constructor(request: OfRuleset & GameOptions & Start) {
    const seeded =
      request.save === undefined
        ? { ...request, seed: request.seed ?? freshSeed() }
        : request;
    this.#session = withFiles(seeded, (whole) =>
      send(whole, (json) => new Session(json)),
    );
  }

  /** Adds a character, with any stats or starting values. */
  addCharacter(name = "", values: Named = {}): Character {
    const sheet = this.#call("add_character", { name, values }) as Sheet;
    return this.#character(sheet.name);
  }

  /** The character of this name; or, with no name, the only one. */
  character(name?: string): Character {
    const sheet = this.#call("sheet", { character: name }) as Sheet;
    return this.#character(sheet.name);
  }

  /** Every character, in the order added. */
  characters(): Character[] {
    const names = this.#call("characters") as string[];
    return names.map((name) => this.#character(name));
  }

  /** Passes time for everyone: `wait("2h")`, or in story time `wait(1, "scene")`. */
  wait(
    ...[length, unit]: [length: string] | [count: number, unit: string]
  ): Outcome {
    return this.#call("wait", { length, unit }) as Outcome;
  }

  /** Plays lines of a scenario, as one transaction. */
  play(lines: string): Outcome {
    return this.#call("play", { lines }) as Outcome;
  }

  /** What the game is waiting on. */
  question(): Question | null {
    return this.#call("question") as Question | null;
  }

  /** Answers with an option, or with a roll's total or faces. After a wrong answer the question stands. */
  answer(value: Value): Outcome {
    return this.#call("answer", { value }) as Outcome;
  }

  /** Answers a choice with the option at this position, from 0. */
  choose(position: number): Outcome {
    return this.#call("choose", { position }) as Outcome;
  }

  /** Answers a roll with the game's own dice. */
  roll(): Outcome {
    return this.#call("roll") as Outcome;
  }

  /** Gives up whatever is waiting on a question, as if it had never begun. */
  cancel(): void {
    this.#call("cancel");
  }

  /** Takes back the waiting question or the latest step, and says whether there was one. It needs `undo_depth`. */
  undo(): boolean {
    return this.#call("undo") as boolean;
  }

  /** Changes the options that are given, and leaves the rest. */
  setOptions(options: GameOptions): void {
    this.#call("set_options", options);
  }

  /** The ruleset's settings, sheet, events and questions. */
  outline(): Outline {
    return this.#call("outline") as Outline;
  }

  /** Every sheet and timer, the dice and any waiting question. Keep it as text: `JSON.parse` may round its numbers. */
  save(): string {
    return this.#call("save") as string;
  }

  /** What was in the save and did not fit this ruleset, each by name. */
  misfits(): Problem[] {
    return this.#call("misfits") as Problem[];
  }

  /** Gives its memory back now, and not when it is collected. It cannot be used again. */
  free(): void {
    this.#session.free();
  }

  #character(character: string): Character {
    return {
      name: character,
      apply: (event, values) =>
        this.#call("apply", { character, event, arguments: values }) as Outcome,
      refusal: (event, values) =>
        this.#call("refusal", { character, event, arguments: values }) as
          string | null,
      legalEvents: () => this.#call("legal_events", { character }) as string[],
      value: (expression) =>
        this.#call("value", { character, expression }) as Value,
      sheet: () => this.#call("sheet", { character }) as Sheet,
    };
  }

  #call(name: string, request: object = {}): unknown {
    return JSON.parse(send(request, (json) => this.#session.call(name, json)));
  }
}
