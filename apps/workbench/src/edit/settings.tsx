// The ruleset's settings as sliders and switches.

import type { SettingOutline } from "harm-wasm";

import { Some } from "../some.tsx";
import { title } from "../words.ts";
import { edit, work } from "../work/desk.ts";
import { changedSettings, fold, withSetting } from "../work/use-line.ts";
import { withScenario } from "../work/work.ts";
import { outline } from "./checking.ts";

const DURATIONS =
  "1min 5min 15min 30min 1h 2h 3h 4h 6h 8h 12h 1day 2days 3days 5days 7days 14days 30days".split(
    " ",
  );
const SECONDS: Record<string, number> = {
  s: 1,
  m: 60,
  h: 3600,
  d: 86_400,
  w: 604_800,
};

/** Close enough to place a slider's thumb. */
function roughSeconds(duration: string): number {
  const parts = Array.from(duration.matchAll(/(\d{1,18}) ?([smhdw])/g));
  return parts.reduce(
    (sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS[unit] ?? 0),
    0,
  );
}

interface Props {
  setting: SettingOutline;
  id: string;
  value: string;
  set: (value: string) => void;
}

function Control({
  setting: { kind, name, value: own },
  id,
  value,
  set,
}: Props) {
  const described = { id, "aria-describedby": `${id}-about` };
  const typed = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    if (currentTarget.value && currentTarget.validity.valid)
      set(currentTarget.value);
  };
  switch (kind.type) {
    case "flag":
      return (
        <input
          {...described}
          type="checkbox"
          role="switch"
          checked={fold(value) === "true"}
          onChange={(event) => set(String(event.currentTarget.checked))}
        />
      );
    case "one_of":
      return (
        <select
          {...described}
          value={value}
          onChange={(event) => set(event.currentTarget.value)}
        >
          {kind.options.map((option) => (
            <option value={option}>{title(option)}</option>
          ))}
        </select>
      );
    case "number": {
      // Where the ruleset gives no end, it comes from the default, so that it stays still under a drag.
      const reach = Math.max(6, Math.abs(Number(own)) * 2);
      const min = kind.min ?? Math.min(-reach, Number(value));
      const max = kind.max ?? Math.max(reach, Number(value));
      const bounds = { min: kind.min ?? undefined, max: kind.max ?? undefined };
      return (
        <>
          <input
            type="number"
            aria-label={`${title(name)}, typed`}
            {...bounds}
            value={value}
            onInput={typed}
          />
          <input
            {...described}
            type="range"
            min={min}
            max={max}
            value={value}
            onInput={typed}
          />
        </>
      );
    }
    default: {
      const stop = DURATIONS.findLastIndex(
        (each) => roughSeconds(each) <= roughSeconds(value),
      );
      return (
        <>
          <input
            aria-label={`${title(name)}, typed`}
            pattern="[^#;=]+"
            value={value}
            onChange={typed}
          />
          <input
            {...described}
            type="range"
            max={DURATIONS.length - 1}
            value={stop}
            aria-valuetext={value}
            onInput={(event) =>
              set(DURATIONS[event.currentTarget.valueAsNumber] ?? value)
            }
          />
        </>
      );
    }
  }
}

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
      <Some of={settings ?? []}>
        {(setting, at) => {
          const [id, own, written] = [
            `setting-${at}`,
            String(setting.value),
            changed.get(fold(setting.name)),
          ];
          const set = (value?: string) => {
            const text = withSetting(
              work.value.scenario.text,
              setting.name,
              value === own ? undefined : value,
            );
            edit(withScenario(work.value, text));
          };
          return (
            <div class="setting" key={setting.name}>
              <label for={id}>{title(setting.name)}</label>
              <Control
                setting={setting}
                id={id}
                value={written ?? own}
                set={set}
              />
              <p id={`${id}-about`}>
                {setting.about ?? setting.ruling}{" "}
                {written !== undefined && (
                  <button class="link" onClick={() => set()}>
                    Back to {own}
                  </button>
                )}
              </p>
            </div>
          );
        }}
      </Some>
    </section>
  );
}
