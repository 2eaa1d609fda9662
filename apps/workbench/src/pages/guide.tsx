// The Guide view: the tutorial and the reference, from the repository's manual.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { ofThisTab } from "../work/habits.ts";
import { clickedAddress, goToHeading, useHtml } from "./markdown.tsx";
import { openSnippet, withOpenButtons } from "./snippets.ts";

const PAGES = [
  { file: "tutorial.md", title: "Tutorial" },
  { file: "cookbook.md", title: "Cookbook" },
  { file: "encounters.md", title: "Encounters" },
  { file: "rulesets.md", title: "Rulesets" },
  { file: "scenarios.md", title: "Scenarios" },
];

const LOADERS = import.meta.glob<string>(
  "../../../../docs/{tutorial,cookbook,encounters,rulesets,scenarios}.md",
  {
    query: "?raw",
    import: "default",
  },
);

const shownFile = ofThisTab("guide", "tutorial.md");

/** So that a look at the odds does not lose the reader's place. */
let lastHeading: string | undefined;

export function Guide() {
  const page = useRef<HTMLElement>(null);
  const [markdown, setMarkdown] = useState<string | undefined>(undefined);
  const html = useHtml(markdown, isInGuide, withOpenButtons);
  const file = shownFile.value;

  useEffect(() => {
    void LOADERS[`../../../../docs/${file}`]?.().then(setMarkdown);
  }, [file]);

  useLayoutEffect(() => {
    if (html && lastHeading !== undefined) goToHeading(page, lastHeading);
  }, [html]);

  function follow(address: string) {
    const [wanted = "", anchor = ""] = address.split("#");
    lastHeading = anchor;
    if (wanted === "" || wanted === file) goToHeading(page, anchor);
    else shownFile.value = wanted;
  }

  function onClick(event: MouseEvent) {
    const address = clickedAddress(event);
    if (address) follow(address);

    const button = (event.target as Element).closest("button");
    if (!button || !page.current) return;
    lastHeading = encodeURIComponent(headingAbove(button));
    openSnippet(page.current, button);
  }

  return (
    <>
      <div class="chips" role="group" aria-label="Pages">
        {PAGES.map((each) => (
          <button
            aria-pressed={each.file === file}
            onClick={() => turnTo(each.file)}
          >
            {each.title}
          </button>
        ))}
      </div>
      <p class="faint preface">
        You need no terminal here. <b>Open this</b> puts an example in the
        editors. Where a page runs <code>harm run</code> or{" "}
        <code>harm odds</code>, look under Odds; for <code>harm play</code>,
        under Play.
      </p>
      {html && (
        <article
          ref={page}
          class="rulebook guide card"
          onClick={onClick}
          dangerouslySetInnerHTML={{ __html: html }}
        />
      )}
    </>
  );
}

function turnTo(file: string): void {
  lastHeading = undefined;
  shownFile.value = file;
}

function isInGuide(address: string): boolean {
  const [file] = address.split("#");
  return file === "" || PAGES.some((page) => page.file === file);
}

function headingAbove(button: Element): string {
  let element = button.closest(".snippet");
  while (element && !element.matches("h1, h2, h3, h4")) {
    element = element.previousElementSibling;
  }
  return element?.textContent ?? "";
}
