// The scenario and the ruleset, with what is wrong in them.

import { batch, computed } from "@preact/signals";

import { solved } from "../odds/solving.ts";
import { edit, rulesetsInUse, systems, work } from "../work/desk.ts";
import { download } from "../work/files.ts";
import { used, withUsed } from "../work/use-line.ts";
import {
  baseName,
  fileAt,
  withCopy,
  withRuleset,
  withScenario,
} from "../work/work.ts";
import {
  checked,
  rulesetsOnHand,
  shownRuleset,
  wantedRuleset,
} from "./checking.ts";
import { completeRuleset, completeScenario } from "./completion.ts";
import { Editor } from "./editor.tsx";
import { rulesetLanguage, scenarioLanguage } from "./languages.ts";
import { Problems } from "./problems.tsx";

/** The checker's, and those that only solving finds: a failed `expect`, a refusal, a missed `target`. */
const current = computed(() => {
  if (checked.value?.work !== work.value) return undefined;
  const { problems } = checked.value;
  if (
    solved.value?.work !== work.value ||
    problems.some(({ severity }) => severity === "error")
  )
    return problems;
  return [
    ...problems,
    ...(solved.value.trouble?.problems ??
      solved.value.report?.missed_targets ??
      []),
  ];
});

function Scenario() {
  const file = work.value.scenario;
  return (
    <section class="text scenario" aria-labelledby="scenario">
      <header>
        <h2 id="scenario">Scenario</h2>
        <span class="file">{file.name}</span>
        <button class="quiet" onClick={() => download(file.name, file.text)}>
          Download .harm
        </button>
      </header>
      <Editor
        label="Scenario text"
        file={file}
        language={scenarioLanguage}
        complete={completeScenario}
        problems={current.value}
        onEdit={(text) => edit(withScenario(work.value, text))}
      />
    </section>
  );
}

function editRuleset(name: string, text: string) {
  const system = systems.value.find(({ file }) => file === name);
  const [next, shown] = system
    ? withCopy(work.value, system, text, systems.value)
    : [withRuleset(work.value, { name, text }), name];
  batch(() => {
    edit(next);
    wantedRuleset.value = shown;
  });
}

/** Edits to a file that the scenario does not reach change nothing, which must not come as a surprise. */
function Unused() {
  const [now, shown] = [work.value, shownRuleset.value];
  const system = systems.value.find(({ file }) => file === shown?.name);
  const file = fileAt(now, system ? `${system.name}.ron` : (shown?.name ?? ""));
  if (!file || rulesetsInUse.value.includes(file)) return null;
  const wanted = baseName(used(now.scenario.text) ?? "");
  const rename = () =>
    edit({
      ...now,
      rulesets: now.rulesets.map((own) =>
        own === file ? { ...file, name: wanted } : own,
      ),
    });
  return (
    <p class="aside bar">
      <span>
        The scenario’s <code>use</code> line does not lead to your{" "}
        <code>{file.name}</code>.
      </span>
      <button
        onClick={() =>
          edit(withScenario(now, withUsed(now.scenario.text, file.name)))
        }
      >
        Use that file
      </button>
      {/^.{1,100}\.ron$/i.test(wanted) && !fileAt(now, wanted) && (
        <button onClick={rename}>Rename it {wanted}</button>
      )}
    </p>
  );
}

function Ruleset() {
  const file = shownRuleset.value ?? { name: "ruleset.ron", text: "" };
  const system = systems.value.find((each) => each.file === file.name);
  return (
    <section class="text ruleset" aria-labelledby="ruleset">
      <header>
        <h2 id="ruleset">Ruleset</h2>
        {rulesetsOnHand.value.length > 1 ? (
          <select
            class="file"
            aria-label="Ruleset file"
            value={file.name}
            onChange={(event) =>
              (wantedRuleset.value = event.currentTarget.value)
            }
          >
            {rulesetsOnHand.value.map(({ name }) => (
              <option value={name}>{name}</option>
            ))}
          </select>
        ) : (
          <span class="file">{file.name}</span>
        )}
        <button
          class="quiet"
          onClick={() =>
            download(system ? `${system.name}.ron` : file.name, file.text)
          }
        >
          Download .ron
        </button>
      </header>
      <Unused />
      <Editor
        label="Ruleset text"
        file={file}
        language={rulesetLanguage}
        complete={completeRuleset}
        problems={current.value}
        onEdit={(text) => editRuleset(file.name, text)}
      />
    </section>
  );
}

export function Texts() {
  const problems = checked.value?.problems ?? [];
  return (
    <div class="texts" id="texts">
      <Scenario />
      <Ruleset />
      <section class="verdict" aria-label="Problems" aria-live="polite">
        {problems.length > 0 ? (
          <Problems problems={problems} />
        ) : (
          <p>{checked.value ? "✓ No problems" : "Checking…"}</p>
        )}
      </section>
    </div>
  );
}
