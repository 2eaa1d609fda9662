// The package's public names. Node comes in through node.ts.

export * from "./balance.js";
export { init } from "./bridge.js";
export * from "./calls.js";
export * from "./editor.js";
export { HarmError } from "./error.js";
export * from "./game.js";
export * from "./questions.js";
export type * from "./types/index.js";
