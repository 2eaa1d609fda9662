// The ruleset's editor, under its heading. Editing a bundled ruleset makes a copy of it.

import { batch } from "@preact/signals";
import type { Bundled, Problem } from "harm-wasm";

import { downloadText } from "../download.ts";
import { editWork, rulesetsInUse, systems, work } from "../work/open-work.ts";
import {
  nameForCopy,
  withCopyOfSystem,
  withScenarioUsing,
} from "../work/rulesets.ts";
import { usedRuleset } from "../work/use-line.ts";
import {
  type TextFile,
  baseName,
  findRuleset,
  withRuleset,
} from "../work/work.ts";
import { completeRuleset } from "./completion.ts";
import { Editor } from "./editor.tsx";
import { rulesetLanguage } from "./highlighting.ts";
import { availableRulesets, showRuleset, shownRuleset } from "./showing.ts";

/** Shown while the work has no ruleset, so that there is somewhere to write one. */
const BLANK_RULESET: TextFile = { name: "ruleset.ron", text: "" };
const RULESET_NAME = /^.{1,100}\.ron$/i;

export function RulesetPane({ problems }: { problems: Problem[] | undefined }) {
  const file = shownRuleset.value ?? BLANK_RULESET;
  const ownName = nameAsOwnFile(file);
  const ownFile = findRuleset(work.value, ownName);
  return (
    <section class="text ruleset" aria-labelledby="ruleset">
      <header>
        <h2 id="ruleset">Ruleset</h2>
        <FileMenu shownName={file.name} />
        <button class="quiet" onClick={() => downloadText(ownName, file.text)}>
          Download .ron
        </button>
      </header>
      {ownFile && !rulesetsInUse.value.includes(ownFile) && (
        <UnusedWarning file={ownFile} />
      )}
      <Editor
        label="Ruleset text"
        file={file}
        language={rulesetLanguage}
        complete={completeRuleset}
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

/** Edits to a file that the scenario does not reach change nothing, which must not be a surprise. */
function UnusedWarning({ file }: { file: TextFile }) {
  const usedName = baseName(usedRuleset(work.value.scenario.text) ?? "");
  const canTakeUsedName =
    RULESET_NAME.test(usedName) && !findRuleset(work.value, usedName);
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
      {canTakeUsedName && (
        <button onClick={() => renameRuleset(file, usedName)}>
          Rename it {usedName}
        </button>
      )}
    </p>
  );
}

function systemOf(file: TextFile): Bundled | undefined {
  return systems.value.find((system) => system.file === file.name);
}

/** A bundled ruleset is shown under the name that locations call it by, which is no file's. */
function nameAsOwnFile(file: TextFile): string {
  const system = systemOf(file);
  return system ? `${system.name}.ron` : file.name;
}

function editRuleset(edited: TextFile): void {
  const system = systemOf(edited);
  batch(() => {
    if (system) {
      const copy = { name: nameForCopy(work.value, system), text: edited.text };
      editWork(withCopyOfSystem(work.value, system, copy, systems.value));
      showRuleset(copy.name);
    } else {
      editWork(withRuleset(work.value, edited));
      showRuleset(edited.name);
    }
  });
}

function renameRuleset(file: TextFile, name: string): void {
  const rulesets = work.value.rulesets.map((own) =>
    own === file ? { ...file, name } : own,
  );
  editWork({ ...work.value, rulesets });
}
