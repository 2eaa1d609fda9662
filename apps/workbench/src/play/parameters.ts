// Parameters as a form has them: which are checkboxes, and what value a filled-in input means.

import type { Kind, Parameter, Value } from "harm-wasm";

/** A parameter of the workbench's own, and not of the ruleset's. */
export function requiredParameter(
  name: string,
  type: "text" | "duration",
): Parameter {
  return { name, kind: { type }, required: true, about: null, default: null };
}

export function optionalParameter(name: string, kind: Kind): Parameter {
  return { name, kind, required: false, about: null, default: null };
}

/** A flag whose default is an expression needs a third state, "not given", so it gets a menu. */
export function isCheckbox(parameter: Parameter): boolean {
  const hasPlainDefault =
    parameter.default === "true" || parameter.default === "false";
  return (
    parameter.kind.type === "flag" && (parameter.required || hasPlainDefault)
  );
}

/** A character's name or nobody, as a menu holds it. It is JSON, since a name may be empty. */
export function characterOption(name: string | null): string {
  return JSON.stringify(name);
}

/** `texts` are the form's entries for this parameter. If it was left empty, it has no value. */
export function readValue(
  parameter: Parameter,
  texts: string[],
): Value | undefined {
  const { type } = parameter.kind;
  if (type === "several_of") {
    return texts.length > 0 || parameter.required ? texts : undefined;
  }

  const [text = ""] = texts;
  if (text === "" && !isCheckbox(parameter)) return undefined;
  if (type === "flag") return text === "true";
  if (type === "number") return Number(text);
  if (type === "character") return JSON.parse(text) as string | null;
  return text;
}
