// harm's own sentences, in which the user's words stand between backticks.

import { type ComponentChild, render } from "preact";

const MAX_LENGTH = 5000;

export function Words({ text }: { text: string }) {
  // The pattern captures, so every other piece is code.
  const pieces = text.slice(0, MAX_LENGTH).split(/`([^`]*)`/);
  return (
    <>
      {pieces.map((piece, index) =>
        index % 2 === 1 ? <code>{piece}</code> : piece,
      )}
    </>
  );
}

/** For a `title`, or anywhere else that takes only text. */
export function withQuotes(
  text: string | null | undefined,
): string | undefined {
  return text?.replace(/`([^`]*)`/g, "“$1”");
}

/** For CodeMirror, which takes an element. */
export function asElement(content: ComponentChild): HTMLElement {
  const element = document.createElement("div");
  render(content, element);
  return element;
}
