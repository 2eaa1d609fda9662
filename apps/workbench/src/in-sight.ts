// Brings something into sight as it appears, since on a phone it may be far from what caused it.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** The element is scrolled to whenever `cause` is something new, unless the visitor is typing in the texts. */
export function useInSight<T extends HTMLElement>(
  cause: unknown,
): RefObject<T | null> {
  const element = useRef<T>(null);
  useLayoutEffect(() => {
    if (cause && !isTyping()) {
      element.current?.scrollIntoView({ block: "nearest" });
    }
  }, [cause]);
  return element;
}

export function isTyping(): boolean {
  return Boolean(document.activeElement?.closest(".editor"));
}
