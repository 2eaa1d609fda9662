// The top of the page: opening, naming and sharing work.

import { useRef } from "preact/hooks";

import { errorMessage } from "../format.ts";
import { showError } from "../notices.tsx";
import { offerLink } from "../sharing.ts";
import { isDark, switchTheme } from "../theme.ts";
import { toFragment } from "../work/link.ts";
import { openFiles } from "../work/open-files.ts";
import {
  LINK_ID,
  examples,
  link,
  openById,
  opened,
  ownProjects,
  task,
} from "../work/open-work.ts";
import { goalOf } from "../work/project.ts";
import { ProjectButtons } from "./project-buttons.tsx";

interface MenuEntry {
  id: string;
  title: string;
}

export function Masthead() {
  return (
    <header class="masthead">
      <h1>
        <img src="icon.svg" alt="" /> harm <span>workbench</span>
      </h1>
      <OpenMenu />
      <ProjectButtons />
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
        {link.value && (
          <MenuGroup
            label="From a link"
            works={[
              { id: LINK_ID, title: `${link.value.project.title} (shared)` },
            ]}
          />
        )}
        {opened.value.isInBin && (
          <MenuGroup label="In the bin" works={[opened.value]} />
        )}
        {ownProjects.value.length > 0 && (
          <MenuGroup label="Your work" works={ownProjects.value} />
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

function MenuGroup({ label, works }: { label: string; works: MenuEntry[] }) {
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

async function shareLink(): Promise<void> {
  const shared = task.value;
  const hasGoal = goalOf(shared.strategy) !== undefined;
  const contents = `the ruleset and the scenario as they are now${hasGoal ? ", and the choice of best play" : ""}`;
  try {
    await offerLink(
      await toFragment(shared),
      contents,
      () => task.value === shared,
    );
  } catch (thrown) {
    showError(errorMessage(thrown));
  }
}
