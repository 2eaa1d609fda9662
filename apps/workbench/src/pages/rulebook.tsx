// The Rulebook view: the ruleset as a page for players.

import { useEffect, useState } from "preact/hooks";

import { downloadText } from "./download.ts";
import { Problems } from "./edit/problems.tsx";
import { type JobResult, JobRunner } from "./engine/runner.ts";
import { rulesetsInUse, work } from "./work/open-work.ts";

const runner = new JobRunner();

export function Rulebook() {
  const [markdown, setMarkdown] = useState<JobResult<string> | undefined>(
    undefined,
  );
  const [html, setHtml] = useState("");
  const currentWork = work.value;

  useEffect(() => {
    void runner.run("rulebook", currentWork).then((result) => {
      if (result) setMarkdown(result);
    });
  }, [currentWork]);

  useEffect(() => {
    void toHtml(markdown?.value ?? "").then(setHtml);
  }, [markdown]);

  if (!markdown) return <p class="faint">Writing the page…</p>;
  if (markdown.failure) {
    return <Problems problems={markdown.failure.problems} />;
  }
  return (
    <>
      <div class="bar">
        <p class="faint">
          Written from the ruleset, with the scenario’s settings.
        </p>
        <button onClick={() => downloadText(fileName(), markdown.value)}>
          Download .md
        </button>
        <button class="primary" onClick={() => print()}>
          Print
        </button>
      </div>
      <article
        class="rulebook card"
        onClick={scrollToHeading}
        dangerouslySetInnerHTML={{ __html: html }}
      />
    </>
  );
}

function fileName(): string {
  const [ruleset] = rulesetsInUse.value;
  const stem = ruleset?.name.replace(/\.ron.*/i, "") ?? "rulebook";
  return `${stem}.md`;
}

/**
 * harm escapes a ruleset's words. Even if it did not, this would make no HTML, picture or outside
 * link of them.
 */
async function toHtml(markdown: string): Promise<string> {
  const { default: MarkdownIt } = await import("markdown-it");
  const renderer = new MarkdownIt({ html: false });
  renderer.disable(["image", "autolink"]);
  renderer.validateLink = (address) => address.startsWith("#");
  return renderer.render(markdown);
}

/** The address's fragment is for shared work, so the page's own links are followed here. */
function scrollToHeading(event: MouseEvent & { currentTarget: HTMLElement }) {
  const link = (event.target as Element).closest("a");
  if (!link) return;
  event.preventDefault();
  const headings = Array.from(event.currentTarget.querySelectorAll("h2"));
  const target = headings.find(
    (heading) => heading.textContent === link.textContent,
  );
  target?.scrollIntoView();
}
