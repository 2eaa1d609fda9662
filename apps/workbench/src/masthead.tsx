// Opening, naming and sharing work.

import { useRef } from "preact/hooks";

import { notice } from "./notice.tsx";
import { isDark, switchTheme } from "./theme.ts";
import { reason } from "./words.ts";
import {
  LINK,
  allExamples,
  discard,
  isOwn,
  kept,
  open,
  opened,
  rename,
  work,
} from "./work/desk.ts";
import { openFiles } from "./work/files.ts";
import { toFragment } from "./work/link.ts";

async function share() {
  try {
    const link = new URL(await toFragment(work.value), location.href).href;
    notice.value = {
      text: "This link carries the ruleset and the scenario as they are now.",
      copy: link,
    };
    // If the browser keeps its clipboard to itself, the link is there to be copied by hand.
    await Promise.resolve()
      .then(() => navigator.clipboard.writeText(link))
      .then(
        () =>
          (notice.value = {
            text: "Link copied. It carries the ruleset and the scenario as they are now.",
            copy: link,
          }),
      )
      .catch(() => undefined);
  } catch (thrown) {
    notice.value = { text: reason(thrown), isError: true };
  }
}

function Menu() {
  const all = [
    ...(opened.value.id === LINK
      ? [{ ...opened.value, group: "From a link" }]
      : []),
    ...kept.value.map((own) => ({ ...own, group: "Your work" })),
    ...allExamples.value,
  ];
  return (
    <label class="menu">
      Open{" "}
      <select
        value={opened.value.id}
        onChange={(event) => open(event.currentTarget.value)}
      >
        {[...new Set(all.map(({ group }) => group))].map((label) => (
          <optgroup key={label} label={label}>
            {all
              .filter(({ group }) => group === label)
              .map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

function askName() {
  const name = prompt(
    "What should this work be called?",
    opened.value.title,
  )?.trim();
  if (name) rename(name);
}

export function Masthead() {
  const picker = useRef<HTMLInputElement>(null);
  const picked = ({
    currentTarget: input,
  }: {
    currentTarget: HTMLInputElement;
  }) => {
    void openFiles(Array.from(input.files ?? []));
    input.value = "";
  };
  return (
    <header class="masthead">
      <h1>
        <img src="icon.svg" alt="" /> harm <span>workbench</span>
      </h1>
      <Menu />
      {isOwn.value && (
        <span class="own">
          <button class="quiet" onClick={askName}>
            Rename
          </button>
          <button class="quiet" onClick={discard}>
            Delete
          </button>
        </span>
      )}
      <span class="tools">
        <input
          ref={picker}
          hidden
          multiple
          type="file"
          accept=".ron,.harm"
          aria-label="Files to open"
          onChange={picked}
        />
        <button onClick={() => picker.current?.click()}>Open files…</button>
        <button class="primary" onClick={() => void share()}>
          Share a link
        </button>
        <button
          class="quiet"
          onClick={switchTheme}
          aria-label={isDark.value ? "Light theme" : "Dark theme"}
        >
          {isDark.value ? "Light" : "Dark"}
        </button>
      </span>
    </header>
  );
}
