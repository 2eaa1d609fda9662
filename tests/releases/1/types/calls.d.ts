import type { Bundled, Checked, Loading, OfRuleset, OfScenario, Outline, Playthrough, Report, Sampling, Seed, Solving } from "./types.js";
/** Makes any call by name, and gives its reply as JSON text, in which numbers past 2⁵³ are still exact. */
export declare function call(name: string, request?: Loading & Solving & Sampling): string;
/** The release of harm inside this package. */
export declare function version(): string;
/** The systems that come with harm. */
export declare function bundled(): Bundled[];
/** Finds what is wrong with a ruleset or a scenario. It throws only if the request itself is wrong. */
export declare function check(request: OfRuleset): Checked;
/** A ruleset's settings, sheet, events and questions. */
export declare function outline(request: OfRuleset): Outline;
/** A ruleset as a page of Markdown, for people. */
export declare function rulebook(request: OfRuleset): string;
/** Plays a scenario once, as `harm run --json` does. Without a seed, one is drawn. */
export declare function run(request: OfScenario & {
    seed?: Seed;
}): Playthrough;
/** A scenario's exact odds, as `harm odds --json` gives them. It may take long: in a browser, use a worker. */
export declare function odds(request: OfScenario & Solving): Report;
/** A scenario's odds from many playings, as `harm sim --json` gives them. */
export declare function sim(request: OfScenario & Sampling): Report;
