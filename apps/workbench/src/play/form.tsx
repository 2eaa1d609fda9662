// A form for any list of parameters.

import type { Named, Parameter, Value } from "harm-wasm";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

import { Some } from "../some.tsx";
import { spaced, title } from "../words.ts";

// Not the parameter's own name, which as an input's name would hide the form's property of that name.
const inputName = (at: number) => `given-${at}`;

const isCheckbox = ({ kind, required, default: fallback }: Parameter) =>
  kind.type === "flag" &&
  (required || fallback === "true" || fallback === "false");

function Input({
  parameter,
  name,
  names,
}: {
  parameter: Parameter;
  name: string;
  names: string[];
}) {
  const id = useId();
  const { kind, required, about } = parameter;
  const label = title(parameter.name);
  const placeholder =
    parameter.default === null
      ? required
        ? ""
        : "optional"
      : spaced(parameter.default);
  if (kind.type === "several_of") {
    return (
      <fieldset title={about ?? undefined}>
        <legend>{label}</legend>
        {kind.options.map((option) => (
          <label class="tick">
            <input type="checkbox" name={name} value={option} /> {title(option)}
          </label>
        ))}
      </fieldset>
    );
  }
  if (isCheckbox(parameter)) {
    return (
      <label class="tick" title={about ?? undefined}>
        <input
          type="checkbox"
          name={name}
          value="true"
          defaultChecked={parameter.default === "true"}
        />{" "}
        {label}
      </label>
    );
  }
  const options =
    kind.type === "one_of"
      ? kind.options
      : kind.type === "flag"
        ? ["true", "false"]
        : undefined;
  const common = { id, name, required };
  return (
    <div class="input" title={about ?? undefined}>
      <label for={id}>{label}</label>
      {options ? (
        <select {...common}>
          {!required && <option value="">({placeholder})</option>}
          {options.map((option) => (
            <option value={option} title={parameter.about_options?.[option]}>
              {kind.type === "flag"
                ? option === "true"
                  ? "Yes"
                  : "No"
                : title(option)}
            </option>
          ))}
        </select>
      ) : kind.type === "number" ? (
        <input
          {...common}
          type="number"
          min={kind.min ?? undefined}
          max={kind.max ?? undefined}
          placeholder={placeholder}
          defaultValue={
            required
              ? String(
                  Math.min(Math.max(1, kind.min ?? 1), kind.max ?? Infinity),
                )
              : ""
          }
        />
      ) : kind.type === "duration" ? (
        <input {...common} placeholder={placeholder || "1h30min"} />
      ) : (
        <>
          <input
            {...common}
            placeholder={placeholder}
            list={`${id}-names`}
            autocomplete="off"
          />
          <datalist id={`${id}-names`}>
            {names.map((each) => (
              <option value={each} />
            ))}
          </datalist>
        </>
      )}
    </div>
  );
}

function read(parameter: Parameter, given: string[]): Value | undefined {
  const [{ type }, [first = ""]] = [parameter.kind, given];
  if (type === "several_of")
    return given.length > 0 || parameter.required ? given : undefined;
  if (isCheckbox(parameter)) return first === "true";
  if (first === "") return undefined;
  return type === "number"
    ? Number(first)
    : type === "flag"
      ? first === "true"
      : first;
}

interface Props {
  label: string;
  parameters: Parameter[];
  /** What to suggest where text is wanted. */
  names?: string[];
  onSubmit: (values: Named) => void;
  children: ComponentChildren;
}

/** What is left empty is not given, so that the rules' own default stands. */
export function Form({
  label,
  parameters,
  names = [],
  onSubmit,
  children,
}: Props) {
  const submit = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    const values = parameters.flatMap((parameter, at) => {
      const value = read(parameter, data.getAll(inputName(at)) as string[]);
      return value === undefined ? [] : [[parameter.name, value] as const];
    });
    onSubmit(Object.fromEntries(values));
  };
  return (
    <form class="form" aria-label={label} onSubmit={submit}>
      <Some of={parameters}>
        {(parameter, at) => (
          <Input
            key={parameter.name}
            parameter={parameter}
            name={inputName(at)}
            names={names}
          />
        )}
      </Some>
      {children}
    </form>
  );
}

export function plainParameter(
  name: string,
  kind: Parameter["kind"],
  required = true,
): Parameter {
  return { name, kind, required, about: null, default: null };
}
