// The ruleset's editor, under its heading. Editing a bundled ruleset makes a copy of it.

import { batch } from "@preact/signals";
import type { Bundled, Problem } from "harm-wasm";

import { editWork, systems, work } from "../work/open-work.ts";
import {
  unusedRulesetName,
  withCopyOfSystem,
  withScenarioUsing,
} from "../work/rulesets.ts";
import {
  RULESET_NAME,
  type TextFile,
  baseName,
  findRuleset,
  withRuleset,
} from "../work/work.ts";
import { checked } from "./checking.ts";
import { Editor } from "./editor.tsx";
import {
  DownloadButton,
  RenameButton,
  removeRuleset,
  renameFile,
} from "./file-buttons.tsx";
import { rulesetLanguage } from "./highlighting.ts";
import { availableRulesets, showRuleset, shownRuleset } from "./showing.ts";

/** Shown while the work has no ruleset, so that there is somewhere to write one. */
const BLANK_RULESET: TextFile = { name: "ruleset.ron", text: "" };

export function RulesetPane({ problems }: { problems: Problem[] | undefined }) {
  const file = shownRuleset.value ?? BLANK_RULESET;
  const system = systemOf(file);
  const isOwn = findRuleset(work.value, file.name) !== undefined;
  return (
    // Until the first check, it is not known which ruleset is to be here.
    <section
      class="text ruleset"
      aria-labelledby="ruleset"
      inert={!checked.value}
    >
      <header>
        <h2 id="ruleset">Ruleset</h2>
        <FileMenu shownName={file.name} />
        {isOwn && <RenameButton file={file} />}
        <DownloadButton
          file={system ? { ...file, name: `${system.name}.ron` } : file}
        />
      </header>
      {isUnused(file) && <UnusedWarning file={file} />}
      <Editor
        label="Ruleset text"
        file={file}
        language={rulesetLanguage}
        problems={problems}
        onEdit={(text) => editRuleset({ name: file.name, text })}
      />
    </section>
  );
}

function FileMenu({ shownName }: { shownName: string }) {
  const files = availableRulesets.value;
  if (files.length <= 1) return <span class="file">{shownName}</span>;
  return (
    <select
      class="file"
      aria-label="Ruleset file"
      value={shownName}
      onChange={(event) => showRuleset(event.currentTarget.value)}
    >
      {files.map(({ name }) => (
        <option value={name}>{name}</option>
      ))}
    </select>
  );
}

/** A file that is newer than the latest check is given the benefit of the doubt. */
function isUnused({ name }: TextFile): boolean {
  const latest = checked.value;
  if (!latest || !findRuleset(latest.work, name)) return false;
  return !latest.chain.includes(name);
}

/** Edits to a file that the scenario does not reach change nothing, which must not be a surprise. */
function UnusedWarning({ file }: { file: TextFile }) {
  const missingName = checked.value?.references
    .map(({ target }) => baseName(target))
    .find((name) => RULESET_NAME.test(name) && !findRuleset(work.value, name));
  return (
    <p class="aside bar">
      <span>
        The scenario’s <code>use</code> line does not lead to your{" "}
        <code>{file.name}</code>.
      </span>
      <button
        onClick={() => editWork(withScenarioUsing(work.value, file.name))}
      >
        Use that file
      </button>
      {missingName && (
        <button onClick={() => renameFile(file.name, missingName)}>
          Rename it {missingName}
        </button>
      )}
      <button onClick={() => removeRuleset(file)}>Take it out</button>
    </p>
  );
}

function systemOf(file: TextFile): Bundled | undefined {
  return systems.value.find((system) => system.file === file.name);
}

function editRuleset(edited: TextFile): void {
  const system = systemOf(edited);
  batch(() => {
    if (system) {
      const copy = {
        name: unusedRulesetName(work.value, system.name),
        text: edited.text,
      };
      const references = checked.value?.references ?? [];
      editWork(withCopyOfSystem(work.value, system, copy, references));
      showRuleset(copy.name);
    } else {
      editWork(withRuleset(work.value, edited));
      showRuleset(edited.name);
    }
  });
}
