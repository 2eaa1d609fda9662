// The switch, menu or slider for each kind of setting. Values are text, as a `use` line has them.

import type { SettingOutline } from "harm-wasm";

import { useState } from "preact/hooks";

import { roughSeconds } from "../durations.ts";
import { asTitle } from "../format.ts";
import { foldName } from "../work/use-line.ts";

/** The stops on a duration's slider. */
const DURATIONS = [
  "1min",
  "5min",
  "15min",
  "30min",
  "1h",
  "2h",
  "3h",
  "4h",
  "6h",
  "8h",
  "12h",
  "1day",
  "2days",
  "3days",
  "5days",
  "7days",
  "14days",
  "30days",
];

/** A number's slider with an open end goes at least this far from 0. */
const LEAST_REACH = 6;

interface Props {
  setting: SettingOutline;
  /** These tie the main input to its label and its description. */
  ids: { id: string; "aria-describedby": string };
  value: string;
  onChange: (value: string) => void;
}

export function SettingControl(props: Props) {
  const { kind } = props.setting;
  switch (kind.type) {
    case "flag":
      return <Switch {...props} />;
    case "one_of":
      return <Menu {...props} options={kind.options} />;
    case "number":
      return (
        <NumberSlider
          {...props}
          min={kind.min ?? undefined}
          max={kind.max ?? undefined}
        />
      );
    case "duration":
      return <DurationSlider {...props} />;
    default:
      return <Typed {...props} />;
  }
}

/** For dice, story time and text, which have no order to slide along. */
function Typed({ ids, value, onChange }: Props) {
  return <Box {...ids} pattern="[^#;]+" value={value} onValid={onChange} />;
}

function Switch({ ids, value, onChange }: Props) {
  return (
    <input
      {...ids}
      type="checkbox"
      role="switch"
      checked={foldName(value) === "true"}
      onChange={(event) => onChange(String(event.currentTarget.checked))}
    />
  );
}

function Menu({
  ids,
  value,
  onChange,
  options,
}: Props & { options: string[] }) {
  return (
    <select
      {...ids}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {options.map((option) => (
        <option value={option}>{asTitle(option)}</option>
      ))}
    </select>
  );
}

function NumberSlider({
  setting,
  ids,
  value,
  onChange,
  min,
  max,
}: Props & { min?: number; max?: number }) {
  // An open end comes from the default and not the value, so that it stays still under a drag.
  const reach = Math.max(LEAST_REACH, Math.abs(Number(setting.value)) * 2);
  return (
    <>
      <Box
        type="number"
        aria-label={`${asTitle(setting.name)}, typed`}
        min={min}
        max={max}
        value={value}
        onValid={onChange}
      />
      <input
        {...ids}
        type="range"
        min={min ?? Math.min(-reach, Number(value))}
        max={max ?? Math.max(reach, Number(value))}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </>
  );
}

function DurationSlider({ setting, ids, value, onChange }: Props) {
  const seconds = roughSeconds(value);
  const stop = DURATIONS.findLastIndex(
    (duration) => roughSeconds(duration) <= seconds,
  );
  return (
    <>
      <Box
        aria-label={`${asTitle(setting.name)}, typed`}
        pattern="[^#;=]+"
        value={value}
        onValid={onChange}
      />
      <input
        {...ids}
        type="range"
        max={DURATIONS.length - 1}
        value={stop}
        aria-valuetext={value}
        onInput={(event) =>
          onChange(DURATIONS[event.currentTarget.valueAsNumber] ?? value)
        }
      />
    </>
  );
}

interface BoxProps {
  type?: "number";
  "aria-label"?: string;
  min?: number | undefined;
  max?: number | undefined;
  pattern?: string;
  value: string;
  onValid: (value: string) => void;
}

/**
 * A number takes effect as it is typed, and anything else once it is finished. While the box holds what
 * cannot take effect, it says which value the odds are for. When it is left, it goes back to that one.
 */
function Box({ type, value, onValid, ...attributes }: BoxProps) {
  const [draft, setDraft] = useState<
    { text: string; refusal: string } | undefined
  >(undefined);
  const isNumber = type === "number";

  function onInput({
    currentTarget: input,
  }: {
    currentTarget: HTMLInputElement;
  }) {
    setDraft({ text: input.value, refusal: input.validationMessage });
    if (isNumber && input.validity.valid) onValid(String(input.valueAsNumber));
  }

  function finish() {
    if (draft && !draft.refusal && !isNumber) onValid(draft.text);
    setDraft(undefined);
  }

  return (
    <>
      <input
        {...attributes}
        {...(isNumber ? { type: "number" } : { type: "text" })}
        required
        aria-invalid={Boolean(draft?.refusal)}
        value={draft?.text ?? value}
        onInput={onInput}
        onBlur={finish}
        onKeyDown={({ key }) => key === "Enter" && finish()}
      />
      {draft?.refusal && (
        <p class="aside" role="alert">
          {draft.refusal} The odds are still for {value}.
        </p>
      )}
    </>
  );
}
