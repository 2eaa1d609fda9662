// The scenario's editor, under its heading.

import type { Problem } from "harm-wasm";

import { change, editWork, task, work } from "../work/open-work.ts";
import { withScenarioText } from "../work/work.ts";
import { checked } from "./checking.ts";
import { Editor } from "./editor.tsx";
import { DownloadButton, RenameButton } from "./file-buttons.tsx";
import { scenarioLanguage } from "./highlighting.ts";

export function ScenarioPane({
  problems,
}: {
  problems: Problem[] | undefined;
}) {
  const file = work.value.scenario;
  return (
    <section class="text scenario" aria-labelledby="scenario">
      <header>
        <h2 id="scenario">Scenario</h2>
        <span class="file">{file.name}</span>
        <RenameButton file={file} />
        <DownloadButton file={file} />
      </header>
      <CaseMenu />
      <Editor
        label="Scenario text"
        file={file}
        language={scenarioLanguage}
        problems={problems}
        onEdit={(text) => editWork(withScenarioText(work.value, text))}
      />
    </section>
  );
}

function CaseMenu() {
  const cases = checked.value?.cases ?? [];
  if (cases.length === 0) return null;
  const { caseName } = task.value;
  return (
    <label class="case">
      Case{" "}
      <select
        value={cases.includes(caseName) ? caseName : cases[0]}
        onChange={(event) => change({ caseName: event.currentTarget.value })}
      >
        {cases.map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}
