// The top of the page: opening, naming and sharing work.

import { useRef } from "preact/hooks";

import { errorMessage } from "./format.ts";
import { showError, showNotice } from "./notices.tsx";
import { isDark, switchTheme } from "./theme.ts";
import { toFragment } from "./work/link.ts";
import { openFiles } from "./work/open-files.ts";
import {
  LINK_ID,
  deleteWork,
  examples,
  isOwn,
  openById,
  opened,
  ownWorks,
  renameWork,
  work,
} from "./work/open-work.ts";
import type { TitledWork } from "./work/work.ts";

export function Masthead() {
  return (
    <header class="masthead">
      <h1>
        <img src="icon.svg" alt="" /> harm <span>workbench</span>
      </h1>
      <OpenMenu />
      {isOwn.value && (
        <span class="own">
          <button class="quiet" onClick={askForTitle}>
            Rename
          </button>
          <button class="quiet" onClick={deleteWork}>
            Delete
          </button>
        </span>
      )}
      <span class="tools">
        <FilePicker />
        <button class="primary" onClick={() => void shareLink()}>
          Share a link
        </button>
        <ThemeSwitch />
      </span>
    </header>
  );
}

function OpenMenu() {
  const exampleGroups = [...new Set(examples.value.map(({ group }) => group))];
  return (
    <label class="menu">
      Open{" "}
      <select
        value={opened.value.id}
        onChange={(event) => openById(event.currentTarget.value)}
      >
        {opened.value.id === LINK_ID && (
          <MenuGroup label="From a link" works={[opened.value]} />
        )}
        {ownWorks.value.length > 0 && (
          <MenuGroup label="Your work" works={ownWorks.value} />
        )}
        {exampleGroups.map((label) => (
          <MenuGroup
            key={label}
            label={label}
            works={examples.value.filter(({ group }) => group === label)}
          />
        ))}
      </select>
    </label>
  );
}

function MenuGroup({ label, works }: { label: string; works: TitledWork[] }) {
  return (
    <optgroup label={label}>
      {works.map(({ id, title }) => (
        <option key={id} value={id}>
          {title}
        </option>
      ))}
    </optgroup>
  );
}

function FilePicker() {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={input}
        hidden
        multiple
        type="file"
        accept=".ron,.harm"
        aria-label="Files to open"
        onChange={(event) => openPicked(event.currentTarget)}
      />
      <button onClick={() => input.current?.click()}>Open files…</button>
    </>
  );
}

function openPicked(input: HTMLInputElement): void {
  void openFiles(Array.from(input.files ?? []));
  // Otherwise, picking the same file again would not count as a change.
  input.value = "";
}

function ThemeSwitch() {
  const other = isDark.value ? "Light" : "Dark";
  return (
    <button class="quiet" onClick={switchTheme} aria-label={`${other} theme`}>
      {other}
    </button>
  );
}

function askForTitle(): void {
  const title = prompt(
    "What should this work be called?",
    opened.value.title,
  )?.trim();
  if (title) renameWork(title);
}

async function shareLink(): Promise<void> {
  let link: string;
  try {
    link = new URL(await toFragment(work.value), location.href).href;
  } catch (thrown) {
    showError(errorMessage(thrown));
    return;
  }

  const contents = "carries the ruleset and the scenario as they are now.";
  showNotice({ text: `This link ${contents}`, link });
  try {
    await navigator.clipboard.writeText(link);
    showNotice({ text: `Link copied. It ${contents}`, link });
  } catch {
    // The browser keeps its clipboard to itself. The link is on show, to be copied by hand.
  }
}
