// A page of Markdown, whose links are followed within the workbench.

import type MarkdownIt from "markdown-it";
import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";

export type Renderer = InstanceType<typeof MarkdownIt>;

/**
 * `undefined` until the library has loaded. harm escapes a ruleset's words, and even if it did not, this would make no
 * HTML, picture or outside link of them: a link that `isFollowed` refuses is only its text.
 */
export function useHtml(
  markdown: string | undefined,
  isFollowed: (address: string) => boolean,
  adapt?: (renderer: Renderer) => void,
): string | undefined {
  const [html, setHtml] = useState<string | undefined>(undefined);
  useEffect(() => {
    if (markdown === undefined) return;
    void import("markdown-it").then(({ default: Library }) => {
      const renderer = new Library({ html: false });
      renderer.disable(["autolink"]);
      renderer.renderer.rules.image = () => "";
      keepOnlyLinks(renderer, isFollowed);
      adapt?.(renderer);
      setHtml(renderer.render(markdown));
    });
  }, [markdown]);
  return html;
}

/** Links do not nest, so each close goes with the latest open. */
function keepOnlyLinks(
  renderer: Renderer,
  isFollowed: (address: string) => boolean,
): void {
  let isKept = false;
  renderer.renderer.rules.link_open = (tokens, index) => {
    const address = String(tokens[index]?.attrGet("href") ?? "");
    isKept = isFollowed(address);
    // In a new tab, any other address would lead away from the workbench, or be taken for a shared work.
    return isKept
      ? `<a href="#" data-to="${renderer.utils.escapeHtml(address)}">`
      : "";
  };
  renderer.renderer.rules.link_close = () => (isKept ? "</a>" : "");
}

/** The address of the link that was clicked, if one was. The browser is kept from following it. */
export function clickedAddress(event: MouseEvent): string | undefined {
  const link = (event.target as Element).closest("a");
  if (link) event.preventDefault();
  return link?.dataset.to;
}

/** Takes the reader, and the keyboard, to the heading that an anchor names. */
export function goToHeading(
  page: RefObject<HTMLElement | null>,
  anchor: string,
): void {
  const headings = Array.from(
    page.current?.querySelectorAll<HTMLElement>("h1, h2, h3, h4") ?? [],
  );
  const wanted = slug(decodeURIComponent(anchor));
  const heading =
    headings.find(({ textContent }) => slug(textContent) === wanted) ??
    headings[0];
  if (!heading) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}

/** As GitHub makes a heading's anchor. */
function slug(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}
