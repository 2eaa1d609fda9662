// The ruleset's settings, each with a control that rewrites the scenario's `use` line.

import type { SettingOutline } from "harm-wasm";

import { outline } from "../edit/checking.ts";
import { asTitle } from "../format.ts";
import { Paged } from "../paged.tsx";
import { Words } from "../words.tsx";
import { editWork, work } from "../work/open-work.ts";
import { changedSettings, foldName, withSetting } from "../work/use-line.ts";
import { withScenarioText } from "../work/work.ts";
import { SettingControl } from "./setting-controls.tsx";

export function Settings() {
  const changed = changedSettings(work.value.scenario.text);
  const settings = outline.value?.settings;
  return (
    <section class="settings" aria-labelledby="settings">
      <h3 id="settings">Settings</h3>
      {settings?.length === 0 && (
        <p class="faint">
          Each of a ruleset’s settings gets a slider here. This one has none.
        </p>
      )}
      <Paged items={settings ?? []}>
        {(setting, index) => (
          <Setting
            key={setting.name}
            id={`setting-${index}`}
            setting={setting}
            changedTo={changed.get(foldName(setting.name))}
          />
        )}
      </Paged>
    </section>
  );
}

interface SettingProps {
  id: string;
  setting: SettingOutline;
  /** Its value on the `use` line, if it has one there. */
  changedTo: string | undefined;
}

function Setting({ id, setting, changedTo }: SettingProps) {
  const defaultValue = String(setting.value);
  const aboutId = `${id}-about`;

  function change(value: string) {
    const written = value === defaultValue ? undefined : value;
    const text = withSetting(work.value.scenario.text, setting.name, written);
    editWork(withScenarioText(work.value, text));
  }

  return (
    <div class="setting">
      <label for={id}>{asTitle(setting.name)}</label>
      <SettingControl
        setting={setting}
        ids={{ id, "aria-describedby": aboutId }}
        value={changedTo ?? defaultValue}
        onChange={change}
      />
      <p id={aboutId}>
        <Words text={setting.about ?? setting.ruling ?? ""} />{" "}
        {changedTo !== undefined && (
          <button class="link" onClick={() => change(defaultValue)}>
            Back to {defaultValue}
          </button>
        )}
      </p>
    </div>
  );
}
