import type { GameOptions, Named, OfRuleset, Outcome, Outline, Problem, Question, Seed, Sheet, Value } from "./types.js";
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
    sheet(): Sheet;
}
/** Some characters under one ruleset. An event, a wait or a line is done whole or not at all. */
export declare class Game {
    #private;
    /** Starts a game from a seed (without one, one is drawn), or resumes one from a save. */
    constructor(request: OfRuleset & GameOptions & ({
        seed?: Seed;
        save?: never;
    } | {
        save: string;
        seed?: never;
    }));
    /** Adds a character, with any stats or starting values. */
    addCharacter(name?: string, values?: Named): Character;
    /** The character of this name; or, with no name, the only one. */
    character(name?: string): Character;
    /** Every character, in the order added. */
    characters(): Character[];
    /** Passes time for everyone: `wait("2h")`, or in story time `wait(1, "scene")`. */
    wait(...[length, unit]: [length: string] | [count: number, unit: string]): Outcome;
    /** Plays lines of a scenario, as one transaction. */
    play(lines: string): Outcome;
    /** What the game is waiting on. */
    question(): Question | null;
    /** Answers with an option, or with a roll's total or faces. After a wrong answer the question stands. */
    answer(value: Value): Outcome;
    /** Answers a choice with the option at this position, from 0. */
    choose(position: number): Outcome;
    /** Answers a roll with the game's own dice. */
    roll(): Outcome;
    /** Gives up whatever is waiting on a question, as if it had never begun. */
    cancel(): void;
    /** Takes back the waiting question or the latest step, and says whether there was one. It needs `undo_depth`. */
    undo(): boolean;
    setOptions(options: GameOptions): void;
    outline(): Outline;
    /** Every sheet and timer, the dice and any waiting question. Keep it as text: `JSON.parse` may round its numbers. */
    save(): string;
    /** What was in the save and did not fit this ruleset, each by name. */
    misfits(): Problem[];
    /** Gives its memory back now, and not when it is collected. It cannot be used again. */
    free(): void;
}
