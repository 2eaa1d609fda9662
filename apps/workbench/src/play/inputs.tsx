// The input for each kind of parameter.

import type { Parameter } from "harm-wasm";
import { useId } from "preact/hooks";

import { asTitle, withSpaces } from "../format.ts";
import { withQuotes } from "../words.tsx";
import { CharacterPicker } from "./character-picker.tsx";
import { isCheckbox } from "./parameters.ts";

interface Props {
  parameter: Parameter;
  inputName: string;
  suggestions: string[];
}

export function ParameterInput(props: Props) {
  const id = useId();
  const { parameter, inputName, suggestions } = props;
  if (parameter.kind.type === "several_of") {
    return <Checkboxes {...props} options={parameter.kind.options} />;
  }
  if (isCheckbox(parameter)) return <Checkbox {...props} />;
  if (parameter.kind.type === "character") {
    return <CharacterPicker {...props} />;
  }

  const attributes = { id, name: inputName, required: parameter.required };
  return (
    <div class="input" title={withQuotes(parameter.about)}>
      <label for={id}>{asTitle(parameter.name)}</label>
      <Field
        parameter={parameter}
        attributes={attributes}
        suggestions={suggestions}
      />
    </div>
  );
}

function Checkboxes({
  parameter,
  inputName,
  options,
}: Props & { options: string[] }) {
  return (
    <fieldset title={withQuotes(parameter.about)}>
      <legend>{asTitle(parameter.name)}</legend>
      {options.map((option) => (
        <label class="tick">
          <input type="checkbox" name={inputName} value={option} />{" "}
          {asTitle(option)}
        </label>
      ))}
    </fieldset>
  );
}

function Checkbox({ parameter, inputName }: Props) {
  return (
    <label class="tick" title={withQuotes(parameter.about)}>
      <input
        type="checkbox"
        name={inputName}
        value="true"
        defaultChecked={parameter.default === "true"}
      />{" "}
      {asTitle(parameter.name)}
    </label>
  );
}

interface FieldProps {
  parameter: Parameter;
  attributes: { id: string; name: string; required: boolean };
  suggestions: string[];
}

interface MenuOption {
  value: string;
  label: string;
}

const FLAG_OPTIONS: MenuOption[] = [
  { value: "true", label: "Yes" },
  { value: "false", label: "No" },
];

/** An input that goes under a label. */
function Field(props: FieldProps) {
  const { kind } = props.parameter;
  switch (kind.type) {
    case "flag":
      return <Menu {...props} options={FLAG_OPTIONS} />;
    case "one_of":
      return <Menu {...props} options={kind.options.map(menuOption)} />;
    case "number":
      return (
        <NumberField
          {...props}
          min={kind.min ?? undefined}
          max={kind.max ?? undefined}
        />
      );
    case "duration":
    case "time":
      return <SpeltField {...props} example="1h30min" />;
    case "dice":
      return <SpeltField {...props} example="1d8+3" />;
    default:
      return <TextField {...props} />;
  }
}

function menuOption(value: string): MenuOption {
  return { value, label: asTitle(value) };
}

function Menu({
  parameter,
  attributes,
  options,
}: FieldProps & { options: MenuOption[] }) {
  return (
    <select {...attributes}>
      {!parameter.required && (
        <option value="">({placeholder(parameter)})</option>
      )}
      {options.map(({ value, label }) => (
        <option
          key={value}
          value={value}
          title={parameter.about_options?.[value]}
        >
          {label}
        </option>
      ))}
    </select>
  );
}

function NumberField({
  parameter,
  attributes,
  min,
  max,
}: FieldProps & { min?: number; max?: number }) {
  const nearestToOne = Math.min(Math.max(1, min ?? 1), max ?? Infinity);
  return (
    <input
      {...attributes}
      type="number"
      min={min}
      max={max}
      placeholder={placeholder(parameter)}
      defaultValue={parameter.required ? String(nearestToOne) : ""}
    />
  );
}

/** For a value that has a notation of its own. */
function SpeltField({
  parameter,
  attributes,
  example,
}: FieldProps & { example: string }) {
  return (
    <input {...attributes} placeholder={placeholder(parameter) || example} />
  );
}

function TextField({ parameter, attributes, suggestions }: FieldProps) {
  const listId = `${attributes.id}-names`;
  return (
    <>
      <input
        {...attributes}
        placeholder={placeholder(parameter)}
        list={listId}
        autocomplete="off"
      />
      <datalist id={listId}>
        {suggestions.map((suggestion) => (
          <option value={suggestion} />
        ))}
      </datalist>
    </>
  );
}

/** What leaving the input empty will mean. */
function placeholder(parameter: Parameter): string {
  if (parameter.default !== null) return withSpaces(parameter.default);
  return parameter.required ? "" : "optional";
}
