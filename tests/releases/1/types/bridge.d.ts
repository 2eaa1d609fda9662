import { type InitInput } from "./module/harm.js";
import type { Failure, Loading, Problem } from "./types.js";
/** What every call throws when it has no answer. Nothing has changed. */
export declare class HarmError extends Error implements Failure {
    readonly name = "HarmError";
    readonly kind: Failure["kind"];
    readonly problems: Problem[];
    readonly missing_files: string[];
    constructor(failure: Failure);
}
/**
 * Fetches and starts the WebAssembly module: by default, the one beside this file.
 * A browser must await it before any other call. In Node it has been done already.
 */
export declare function init(from?: InitInput | Promise<InitInput>): Promise<void>;
export declare function start(module: BufferSource): void;
export declare function send<T>(request: object, receiver: (json: string) => T): T;
/** Tries again with each file that turns out to be needed, since the module reads none itself. */
export declare function withFiles<T>({ read, ...request }: Loading, attempt: (request: Loading) => T): T;
/** Small enough to survive `JSON.parse`, so that a playthrough can be repeated from its `seed`. */
export declare function freshSeed(): number;
