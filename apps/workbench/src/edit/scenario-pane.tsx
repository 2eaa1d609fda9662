// The scenario's editor, under its heading.

import type { Problem } from "harm-wasm";

import { downloadText } from "../download.ts";
import { editWork, work } from "../work/open-work.ts";
import { withScenarioText } from "../work/work.ts";
import { completeScenario } from "./completion.ts";
import { Editor } from "./editor.tsx";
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
        <button
          class="quiet"
          onClick={() => downloadText(file.name, file.text)}
        >
          Download .harm
        </button>
      </header>
      <Editor
        label="Scenario text"
        file={file}
        language={scenarioLanguage}
        complete={completeScenario}
        problems={problems}
        onEdit={(text) => editWork(withScenarioText(work.value, text))}
      />
    </section>
  );
}
