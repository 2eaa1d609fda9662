// A form for any list of parameters. What is left empty is not given, so the rules' default stands.

import type { Named, Parameter, Value } from "harm-wasm";
import type { ComponentChildren } from "preact";

import { Paged } from "../paged.tsx";
import { ParameterInput } from "./inputs.tsx";
import { readValue } from "./parameters.ts";

interface Props {
  label: string;
  parameters: Parameter[];
  /** What to suggest for a parameter that takes text, by its name. */
  suggestions?: Record<string, string[]>;
  onSubmit: (values: Named) => void;
  /** Its buttons. */
  children: ComponentChildren;
}

export function Form({
  label,
  parameters,
  suggestions = {},
  onSubmit,
  children,
}: Props) {
  function submit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    onSubmit(readValues(new FormData(event.currentTarget), parameters));
  }

  return (
    <form class="form" aria-label={label} onSubmit={submit}>
      <Paged items={parameters}>
        {(parameter, index) => (
          <ParameterInput
            key={parameter.name}
            parameter={parameter}
            inputName={inputName(index)}
            suggestions={
              new Map(Object.entries(suggestions)).get(parameter.name) ?? []
            }
          />
        )}
      </Paged>
      {children}
    </form>
  );
}

/** Not the parameter's own name, which would hide the form element's property of that name. */
function inputName(index: number): string {
  return `given-${index}`;
}

function readValues(data: FormData, parameters: Parameter[]): Named {
  const values = new Map<string, Value>();
  for (const [index, parameter] of parameters.entries()) {
    const texts = data.getAll(inputName(index)) as string[];
    const value = readValue(parameter, texts);
    if (value !== undefined) values.set(parameter.name, value);
  }
  return Object.fromEntries(values);
}
