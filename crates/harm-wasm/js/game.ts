// A game in progress, and its characters.

import { send } from "./bridge.js";
import { withFiles } from "./files.js";
import { Session } from "./module/harm.js";
import { freshSeed } from "./seed.js";
import type {
  GameOptions,
  Given,
  OfRuleset,
  Outcome,
  Outline,
  PlayedBy,
  Problem,
  Question,
  Reference,
  Seed,
  Sheet,
  Value,
} from "./types/index.js";

/** Arguments, or values for a sheet, by name. */
type Values = Record<string, Given>;

/**
 * One character of a {@link Game}, which can be given wherever a character is wanted. Once they have been removed,
 * or their adding undone, any use of it throws, even if someone else has taken the name.
 */
export interface Character {
  /** It stays theirs through saves, and is never anyone else's. */
  readonly id: number;
  readonly name: string;
  /** Applies an event. */
  apply(event: string, values?: Values): Outcome;
  /** Why the rules would refuse an event, as far as they get without a roll or a choice. */
  refusal(event: string, values?: Values): string | null;
  /** The names of the events that are not barred now. */
  legalEvents(): string[];
  /** The value of an expression, such as the name of a track. */
  value(expression: string): Value;
  /** Its tracks, stats, lists and timers, as they stand. */
  sheet(): Sheet;
  /** Corrects stats and tracks. No rule fires. */
  set(values: Values): void;
  /** Puts them back as they were added. */
  reset(): void;
  /** Takes them out of the game. Whatever held them becomes nobody, and the name is free again. */
  remove(): void;
}

/** Some characters who are each other's allies. Anyone on no side is a side of one. */
export interface Side {
  name: string;
  played_by: PlayedBy;
  /** In the order added. */
  members: Character[];
}

/** What one step did to a game. */
export interface Changes {
  /** Those whose sheets it changed, and then those who joined. */
  characters: Character[];
  /** Whether it changed anything shared. */
  shared: boolean;
  left: Required<Reference>[];
}

/** How the module's replies give a character. */
type Identity = Required<Reference>;
type SideReply = Omit<Side, "members"> & { members: Identity[] };
type ChangesReply = Omit<Changes, "characters"> & { characters: Identity[] };

/** A game starts from a seed or from a save, and never from both. */
type Start = { seed?: Seed; save?: never } | { save: string; seed?: never };

/** Some characters under one ruleset. An event, a wait or a line is done whole or not at all. */
export class Game {
  readonly #session: Session;

  /** Starts a game from a seed (without one, one is drawn), or resumes one from a save, with its settings unless others are given. */
  constructor(request: OfRuleset & GameOptions & Start) {
    const seeded =
      request.save === undefined
        ? { ...request, seed: request.seed ?? freshSeed() }
        : request;
    this.#session = withFiles(seeded, (whole) =>
      send(whole, (json) => new Session(json)),
    );
  }

  /** Adds a side with no one on it yet. */
  addSide(name: string, playedBy: PlayedBy = "players"): void {
    this.#call("add_side", { name, played_by: playedBy });
  }

  /** Adds a character, with any stats or starting values, and perhaps on a side that has been added. */
  addCharacter(name = "", values: Values = {}, side?: string): Character {
    const sheet = this.#call("add_character", { name, values, side }) as Sheet;
    return this.character(sheet.name);
  }

  /** The character of this name or reference; or, with neither, the only one. */
  character(character?: string | Reference): Character {
    return this.#character(this.#call("character", { character }) as Identity);
  }

  /** Every character, in the order added. */
  characters(): Character[] {
    return this.#characters(this.#call("roster") as Identity[]);
  }

  /** Every side, in the order added. */
  sides(): Side[] {
    const sides = this.#call("sides") as SideReply[];
    return sides.map((side) => ({
      ...side,
      members: this.#characters(side.members),
    }));
  }

  /** The shared stats, tracks, lists and timers, as a sheet with no name. `null` if the ruleset has none. */
  shared(): Sheet | null {
    return this.#call("shared") as Sheet | null;
  }

  /** Corrects shared stats and tracks. No rule fires. */
  setShared(values: Values): void {
    this.#call("set_shared", { values });
  }

  /** What the latest step changed. `null` before the first, and after one is undone. */
  changes(): Changes | null {
    const changes = this.#call("changes") as ChangesReply | null;
    if (!changes) return null;
    return { ...changes, characters: this.#characters(changes.characters) };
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
  answer(value: Given): Outcome {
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

  /** Every sheet and timer, the sides, the settings, the dice and any waiting question. Keep it as text: `JSON.parse` may round its numbers. */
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

  #characters(identities: Identity[]): Character[] {
    return identities.map((identity) => this.#character(identity));
  }

  /** JSON leaves out functions, so as a value in a request it is a reference. */
  #character(character: Identity): Character {
    return {
      ...character,
      apply: (event, values) =>
        this.#call("apply", { character, event, arguments: values }) as Outcome,
      refusal: (event, values) =>
        this.#call("refusal", { character, event, arguments: values }) as
          string | null,
      legalEvents: () => this.#call("legal_events", { character }) as string[],
      value: (expression) =>
        this.#call("value", { character, expression }) as Value,
      sheet: () => this.#call("sheet", { character }) as Sheet,
      set: (values) => void this.#call("set", { character, values }),
      reset: () => void this.#call("reset", { character }),
      remove: () => void this.#call("remove_character", { character }),
    };
  }

  #call(name: string, request: object = {}): unknown {
    return JSON.parse(send(request, (json) => this.#session.call(name, json)));
  }
}
