// `import "harm-wasm/nobody"` adds `null` to the type `Value`, throughout a program. It runs nothing.

import type {} from "./types/values.js";

declare module "./types/values.js" {
  interface PlainValues {
    nobody: null;
  }
}
