// The shapes of harm's JSON. Fields are spelt here as the command line and the C library spell them.

export type * from "./balance.js";
export type * from "./loading.js";
export type * from "./editor.js";
export type * from "./odds.js";
export type * from "./outline.js";
export type * from "./play.js";
export type * from "./problems.js";
export type * from "./questions.js";
export type * from "./sheet.js";
export type * from "./values.js";
