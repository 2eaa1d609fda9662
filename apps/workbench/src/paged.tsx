// Draws a list a page at a time. A stranger's ruleset can have enough of anything to freeze the tab.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { formatCount } from "./format.ts";

const DEFAULT_PAGE_SIZE = 60;

interface Props<T> {
  items: T[];
  pageSize?: number;
  children: (item: T, index: number) => ComponentChildren;
}

export function Paged<T>({
  items,
  pageSize = DEFAULT_PAGE_SIZE,
  children: drawItem,
}: Props<T>) {
  const [shown, setShown] = useState(pageSize);
  const hidden = items.length - shown;
  return (
    <>
      {items.slice(0, shown).map(drawItem)}
      {hidden > 0 && (
        <button
          type="button"
          class="quiet"
          onClick={() => setShown(shown + pageSize)}
        >
          Show more ({formatCount(hidden, "other")})
        </button>
      )}
    </>
  );
}
