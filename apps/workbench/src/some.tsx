import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { counted } from "./words.ts";

interface Props<T> {
  of: T[];
  most?: number;
  children: (item: T, at: number) => ComponentChildren;
}

/** Draws a list a part at a time, since a stranger's ruleset can have enough of anything to freeze the page. */
export function Some<T>({ of, most = 60, children }: Props<T>) {
  const [count, setCount] = useState(most);
  return (
    <>
      {of.slice(0, count).map(children)}
      {of.length > count && (
        <button
          type="button"
          class="quiet"
          onClick={() => setCount(count + most)}
        >
          Show more ({counted(of.length - count, "other")})
        </button>
      )}
    </>
  );
}
