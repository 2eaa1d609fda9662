// The package as Node imports it. Node can read the module at once, so there is nothing to await.

import { readFileSync } from "node:fs";

import { initFromBytes } from "./bridge.js";

initFromBytes(readFileSync(new URL("module/harm_bg.wasm", import.meta.url)));

export * from "./index.js";
