export { HarmError, init } from "./bridge.js";
export * from "./calls.js";
export * from "./game.js";
export type * from "./types.js";
