// Starting, naming and deleting a project.

import { DialogButton } from "../dialog.tsx";
import { currentView } from "../place.ts";
import { binned, bringBack, moveToBin } from "../work/bin.ts";
import {
  change,
  createProject,
  examples,
  opened,
  systems,
} from "../work/open-work.ts";
import { blankWork, houseRule } from "../work/starters.ts";
import { forget } from "../work/store.ts";

const MAX_TITLE_LENGTH = 80;

export function ProjectButtons() {
  const { origin, isInBin } = opened.value;
  return (
    <span class="own">
      <NewButton />
      {origin === "own" && <RenameButton />}
      {origin === "own" && !isInBin && (
        <button class="quiet" onClick={moveToBin}>
          Delete
        </button>
      )}
      {binned.value.length > 0 && <BinButton />}
    </span>
  );
}

function NewButton() {
  function start(form: FormData): undefined {
    const title = titleIn(form);
    const system = systems.value.find(({ name }) => name === form.get("base"));
    const example = examples.value.find(
      ({ id }) => id === `${system?.name ?? ""}.harm`,
    );
    const work =
      system && example
        ? houseRule(title, system, example.work.scenario.text)
        : blankWork(title);
    createProject(title, work);
    currentView.value = "Odds";
  }

  return (
    <DialogButton label="New" title="New work" verb="Start" onSubmit={start}>
      <TitleInput title="My game" />
      <label>
        Start from
        <select name="base">
          <option value="">A blank system</option>
          <optgroup label="A house rule over">
            {systems.value.map(({ name, title }) => (
              <option value={name}>{title}</option>
            ))}
          </optgroup>
        </select>
      </label>
    </DialogButton>
  );
}

function RenameButton() {
  function rename(form: FormData): undefined {
    change({ title: titleIn(form) });
  }
  return (
    <DialogButton label="Rename" title="Rename this work" onSubmit={rename}>
      <TitleInput title={opened.value.title} />
    </DialogButton>
  );
}

function TitleInput({ title }: { title: string }) {
  return (
    <label>
      Name{" "}
      <input
        name="called"
        required
        pattern=".*\S.*"
        maxLength={MAX_TITLE_LENGTH}
        defaultValue={title}
      />
    </label>
  );
}

function titleIn(form: FormData): string {
  return (form.get("called") as string).trim();
}

function BinButton() {
  function erase(id: string, title: string) {
    if (
      confirm(`Delete “${title}” for good, with its game and its baseline?`)
    ) {
      forget(id);
    }
  }
  return (
    <DialogButton label="Bin" title="Bin">
      {binned.value.map(({ id, title }) => (
        <p key={id} class="bar" role="group" aria-label={title}>
          <span>{title}</span>
          <button type="button" onClick={() => bringBack(id)}>
            Bring it back
          </button>
          <button type="button" onClick={() => erase(id, title)}>
            Delete for good
          </button>
        </p>
      ))}
    </DialogButton>
  );
}
