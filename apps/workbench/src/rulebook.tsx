// The ruleset as a page for players.

import { useEffect, useState } from "preact/hooks";

import { Problems } from "./edit/problems.tsx";
import { Lane, type Result } from "./engine/lane.ts";
import { rulesetsInUse, work } from "./work/desk.ts";
import { download } from "./work/files.ts";

const lane = new Lane(8);

/** harm escapes a ruleset's words. Even if it did not, this would make no HTML, picture or outside link of them. */
async function toHtml(markdown: string): Promise<string> {
  const { default: MarkdownIt } = await import("markdown-it");
  const reader = new MarkdownIt({ html: false }).disable(["image", "autolink"]);
  reader.validateLink = (address) => address.startsWith("#");
  return reader.render(markdown);
}

/** The fragment is for shared work, so the page's own links are followed here. */
function follow(event: MouseEvent & { currentTarget: HTMLElement }) {
  const link = (event.target as Element).closest("a");
  if (!link) return;
  event.preventDefault();
  const headings = Array.from(event.currentTarget.querySelectorAll("h2"));
  headings
    .find((heading) => heading.textContent === link.textContent)
    ?.scrollIntoView();
}

export function Rulebook() {
  const [result, setResult] = useState<Result<string>>(undefined);
  const [html, setHtml] = useState("");
  const now = work.value;
  useEffect(
    () =>
      void lane.run("rulebook", now).then((page) => page && setResult(page)),
    [now],
  );
  useEffect(() => void toHtml(result?.value ?? "").then(setHtml), [result]);
  if (!result) return <p class="faint">Writing the page…</p>;
  if (result.trouble) return <Problems problems={result.trouble.problems} />;
  const name = `${rulesetsInUse.value[0]?.name.replace(/\.ron.*/i, "") ?? "rulebook"}.md`;
  return (
    <>
      <div class="bar">
        <p class="faint">
          Written from the ruleset, with the scenario’s settings.
        </p>
        <button onClick={() => download(name, result.value)}>
          Download .md
        </button>
        <button class="primary" onClick={() => print()}>
          Print
        </button>
      </div>
      <article
        class="rulebook card"
        onClick={follow}
        dangerouslySetInnerHTML={{ __html: html }}
      />
    </>
  );
}
