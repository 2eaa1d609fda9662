// The manual's examples, which can be opened in the editors.
//
// A fence such as "```ron scrap.ron" is a file. A scenario uses the rulesets that its page has shown up to there.

import { createProject } from "../work/open-work.ts";
import {
  type TextFile,
  type Work,
  namedBy,
  withRuleset,
} from "../work/work.ts";
import type { Renderer } from "./markdown.tsx";

export function withOpenButtons(renderer: Renderer): void {
  const { escapeHtml } = renderer.utils;
  renderer.renderer.rules.fence = (tokens, index) => {
    const { info = "", content = "" } = tokens[index] ?? {};
    const [language = "", name] = info.split(" ");
    const code = `<pre tabindex="0"><code>${escapeHtml(content)}</code></pre>`;
    // One with folders in its name is only an extract of a file.
    const isWhole = !name?.includes("/") && !content.includes("…");
    if (!["ron", "harm"].includes(language) || !isWhole) return code;

    const file = escapeHtml(name ?? `example.${language}`);
    const button =
      language === "harm"
        ? `<button aria-label="Open this: ${file}">Open this</button>`
        : "";
    return `<div class="snippet" data-file="${file}">${code}${button}</div>`;
  };
}

/** As a new work, beside the others. */
export function openSnippet(page: HTMLElement, button: Element): void {
  const snippets = Array.from(page.querySelectorAll<HTMLElement>(".snippet"));
  const upToHere = snippets
    .slice(0, snippets.findIndex((each) => each.contains(button)) + 1)
    .map(fileOf);
  const scenario = upToHere.at(-1);
  if (!scenario) return;

  const nothing: Work = { scenario, rulesets: [] };
  const { rulesets } = upToHere
    .filter(({ name }) => name.endsWith(".ron"))
    .reduce(withRuleset, nothing);
  const used = namedBy(scenario, rulesets);
  createProject(`Guide: ${(used[0] ?? scenario).name}`, {
    scenario,
    rulesets: used,
  });
}

function fileOf(snippet: HTMLElement): TextFile {
  return {
    name: snippet.dataset.file ?? "",
    text: snippet.querySelector("code")?.textContent ?? "",
  };
}
