// Files in and out.

import { notice } from "../notice.tsx";
import { reason } from "../words.ts";
import { begin, systems, work } from "./desk.ts";
import { used, withUsed } from "./use-line.ts";
import {
  MOST_TEXT,
  type Text,
  chain,
  fileAt,
  plainText,
  withRuleset,
  withScenario,
} from "./work.ts";

export function download(name: string, content: Blob | string): void {
  const blob =
    typeof content === "string"
      ? new Blob([content], { type: "application/octet-stream" })
      : content;
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function read(file: File): Promise<Text> {
  if (!/\.(ron|harm)$/i.test(file.name)) {
    throw new Error(
      `“${file.name}” is neither a ruleset (.ron) nor a scenario (.harm).`,
    );
  }
  if (file.size > MOST_TEXT)
    throw new Error(
      `“${file.name}” is too large: the workbench opens files of up to 1 MB.`,
    );
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding =
    { "255,254": "utf-16le", "254,255": "utf-16be" }[
      bytes.slice(0, 2).join()
    ] ?? "utf-8";
  try {
    return {
      name: file.name,
      text: plainText(new TextDecoder(encoding, { fatal: true }).decode(bytes)),
    };
  } catch {
    throw new Error(
      `“${file.name}” is not UTF-8 text. Save it again, with UTF-8 as its encoding.`,
    );
  }
}

/** Lays the files over a copy of the open work, so that a ruleset and its scenario can come one at a time. */
export async function openFiles(files: File[]): Promise<void> {
  try {
    const texts = await Promise.all(files.map(read));
    const rulesets = texts.filter(({ name }) => /\.ron$/i.test(name));
    const [scenario, second] = texts.filter((text) => !rulesets.includes(text));
    if (second)
      throw new Error(
        "Open one scenario at a time, with any rulesets that it needs.",
      );
    let next = rulesets.reduce(withRuleset, {
      ...work.value,
      scenario: scenario ?? work.value.scenario,
    });
    const needed = () =>
      [...chain(next, systems.value), ...rulesets].map(({ name }) =>
        fileAt(next, name),
      );
    const inUse = chain(next, systems.value);
    const [first] = rulesets;
    if (!scenario && first && !rulesets.some((file) => inUse.includes(file))) {
      next = withScenario(next, withUsed(next.scenario.text, first.name));
    }
    if (used(next.scenario.text))
      next.rulesets = next.rulesets.filter((file) => needed().includes(file));
    notice.value = undefined;
    const name = (scenario ?? first)?.name;
    if (name) begin(name, next);
  } catch (thrown) {
    notice.value = { text: reason(thrown), isError: true };
  }
}
