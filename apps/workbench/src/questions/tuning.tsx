// Asks for the values of a setting or two at which the scenario's `target` lines hold.

import type { Axis, Kind, Outline, Report } from "harm-wasm";
import { useState } from "preact/hooks";

import { outline } from "../edit/checking.ts";
import type { Odds } from "../engine/solving.ts";
import { asTitle } from "../format.ts";
import { findMeasure, hasMean, isChance } from "../odds/measures.ts";
import { editWork, work } from "../work/open-work.ts";
import { withLine } from "../work/work.ts";
import { Fits } from "./fits.tsx";
import { useMeasureMenu } from "./measure-menu.tsx";

const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_.]*$/u;

/** How far the first guess at a number's range goes, where it has no end. */
const USUAL_REACH = 8;

interface Variable {
  name: string;
  kind: Kind;
}

export function Tuning({ odds }: { odds: Odds }) {
  const [axes, setAxes] = useState<Axis[] | undefined>(undefined);
  const variables = variablesOf(outline.value);
  return (
    <>
      <TargetForm report={odds.report} />
      {variables.length > 0 ? (
        <AxesForm variables={variables} onSubmit={setAxes} />
      ) : (
        <p class="faint">This ruleset has no setting or stat to vary.</p>
      )}
      {axes && <Fits odds={odds} axes={axes} />}
    </>
  );
}

function variablesOf(ruleset: Outline | undefined): Variable[] {
  const stats =
    ruleset?.fields.filter((field) => field.is_stat && !field.shared) ?? [];
  return [...(ruleset?.settings ?? []), ...stats];
}

function TargetForm({ report }: { report: Report }) {
  const { name = "", menu } = useMeasureMenu(report, hasMean);
  const measure = findMeasure(report, name);
  const sign = measure && isChance(measure) ? "%" : "";

  function add(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const end = (field: string) => `${form.get(field) as string}${sign}`;
    const written = PLAIN_NAME.test(name) ? name : JSON.stringify(name);
    editWork(
      withLine(work.value, `target ${written} ${end("low")} to ${end("high")}`),
    );
  }

  return (
    <form class="form" aria-label="A target" onSubmit={add}>
      <p class="faint whole">
        Your targets are the scenario’s <code>target</code> lines. To add one:
      </p>
      <label class="input">
        Measure
        {menu}
      </label>
      <label class="input">
        From {sign} <input name="low" type="number" step="any" required />
      </label>
      <label class="input">
        To {sign} <input name="high" type="number" step="any" required />
      </label>
      <button>Add target</button>
    </form>
  );
}

function AxesForm({
  variables,
  onSubmit,
}: {
  variables: Variable[];
  onSubmit: (axes: Axis[]) => void;
}) {
  function submit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const values = form.getAll("values") as string[];
    const names = (form.getAll("varied") as string[]).filter(Boolean);
    onSubmit(
      names.map((name, index) => ({ name, values: values[index] ?? "" })),
    );
  }
  return (
    <form class="form" aria-label="What to vary" onSubmit={submit}>
      <AxisInputs label="Vary" variables={variables} />
      <AxisInputs label="And" variables={variables} isOptional />
      <button class="primary">Search</button>
    </form>
  );
}

interface AxisProps {
  label: string;
  variables: Variable[];
  isOptional?: boolean;
}

function AxisInputs({ label, variables, isOptional }: AxisProps) {
  const [picked, setPicked] = useState("");
  const variable =
    variables.find(({ name }) => name === picked) ??
    (isOptional ? undefined : variables[0]);
  return (
    <div class="form whole" role="group" aria-label={label}>
      <label class="input">
        {label}
        <select
          name="varied"
          value={variable?.name ?? ""}
          onChange={(event) => setPicked(event.currentTarget.value)}
        >
          {isOptional && <option value="">(nothing else)</option>}
          {variables.map(({ name }) => (
            <option value={name}>{asTitle(name)}</option>
          ))}
        </select>
      </label>
      {variable && (
        <label class="input" key={variable.name}>
          Over these values
          <input
            name="values"
            required
            placeholder="1..6, or 1h, 8h"
            defaultValue={usualValues(variable.kind)}
          />
        </label>
      )}
    </div>
  );
}

function usualValues(kind: Kind): string {
  switch (kind.type) {
    case "number": {
      const least = kind.min ?? 0;
      return `${least}..${Math.min(kind.max ?? Infinity, least + USUAL_REACH)}`;
    }
    case "one_of":
      return kind.options.join(", ");
    case "flag":
      return "false, true";
    default:
      return "";
  }
}
