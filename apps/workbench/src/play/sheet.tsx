// A character sheet, drawn from the ruleset's declarations alone.

import type { FieldState, Named, Outline, Sheet, TimerState } from "harm-wasm";

import { asTitle, formatValue, plural, withSpaces } from "../format.ts";
import { Paged } from "../paged.tsx";
import { withQuotes } from "../words.tsx";
import { makeMove } from "./game.ts";
import { Badge, Track, fieldLabel, isGauge } from "./fields.tsx";
import { List } from "./list.tsx";
import { NAMELESS } from "./steps.tsx";

interface Props {
  sheet: Sheet;
  outline: Outline;
  /** The names of the fields that the latest turn changed. */
  changed: Set<string>;
}

/** The fields under one heading: a family, the other tracks, or the other stats. */
interface FieldGroup {
  heading: string;
  /** Stats seldom change, so their groups go at the foot of the sheet. */
  isOfStats: boolean;
  fields: FieldState[];
}

export function characterTitle(sheet: Sheet): string {
  return sheet.name || NAMELESS;
}

export function CharacterSheet({
  canLeave,
  ...props
}: Props & { canLeave: boolean }) {
  const { sheet, outline } = props;
  return (
    <section class="sheet card" aria-label="Character sheet">
      <header>
        <h3>{characterTitle(sheet)}</h3>
        <span class="faint">
          {sheet.side && `${asTitle(sheet.side)} · `}
          {outline.name}
        </span>
      </header>
      <Parts {...props} />
      {canLeave && (
        <button
          class="quiet"
          onClick={() =>
            void makeMove({ kind: "removeCharacter", name: sheet.name })
          }
        >
          {characterTitle(sheet)} leaves the game
        </button>
      )}
    </section>
  );
}

export function SharedSheet(props: Props) {
  return (
    <section class="sheet card" aria-label="Shared things">
      <header>
        <h3>Shared by the table</h3>
      </header>
      <Parts {...props} />
    </section>
  );
}

function Parts({ sheet, outline, changed }: Props) {
  const groups = groupFields(sheet.fields);
  const descriptions = new Map(
    outline.fields.map(({ name, about }) => [name, about]),
  );
  const drawGroup = (group: FieldGroup) => (
    <Fields group={group} descriptions={descriptions} changed={changed} />
  );
  return (
    <>
      <Paged items={groups.filter((group) => !group.isOfStats)}>
        {drawGroup}
      </Paged>
      <Paged items={sheet.lists}>{(list) => <List list={list} />}</Paged>
      <Timers timers={sheet.timers} />
      <Paged items={groups.filter((group) => group.isOfStats)}>
        {drawGroup}
      </Paged>
      <DerivedValues values={sheet.values} />
    </>
  );
}

function groupFields(fields: FieldState[]): FieldGroup[] {
  const tracks = fields.filter((field) => !field.is_stat);
  const stats = fields.filter((field) => field.is_stat);
  const groups = new Map<string, FieldGroup>();
  for (const field of [...tracks, ...stats]) {
    const heading = headingOf(field);
    const group = groups.get(heading);
    if (group) {
      group.fields.push(field);
    } else {
      groups.set(heading, {
        heading,
        isOfStats: field.is_stat,
        fields: [field],
      });
    }
  }
  return [...groups.values()];
}

function headingOf(field: FieldState): string {
  if (field.family) return asTitle(field.family);
  return field.is_stat ? "Stats" : "Tracks";
}

interface FieldsProps {
  group: FieldGroup;
  descriptions: Map<string, string | null>;
  changed: Set<string>;
}

function Fields({ group, descriptions, changed }: FieldsProps) {
  const gauges = group.fields.filter(isGauge);
  const others = group.fields.filter((field) => !isGauge(field));
  return (
    <div class="part">
      <h4>{group.heading}</h4>
      <div class="tracks">
        <Paged items={gauges}>
          {(field) => (
            <Track
              field={field}
              about={withQuotes(descriptions.get(field.name))}
              isChanged={changed.has(field.name)}
            />
          )}
        </Paged>
      </div>
      <div class="facts">
        <Paged items={others}>
          {(field) => (
            <Badge
              name={field.name}
              label={fieldLabel(field)}
              value={field.value}
              isChanged={changed.has(field.name)}
            />
          )}
        </Paged>
      </div>
    </div>
  );
}

function Timers({ timers }: { timers: TimerState[] }) {
  if (timers.length === 0) return null;
  return (
    <div class="part" role="group" aria-label="Timers">
      <h4>Time is running</h4>
      <Paged items={timers}>{(timer) => <Timer timer={timer} />}</Paged>
    </div>
  );
}

function Timer({ timer }: { timer: TimerState }) {
  const { name, of, left, unit } = timer;
  return (
    <p class="timer">
      <span>
        {asTitle(name)}
        {of !== null && ` (${formatValue(of)})`}
      </span>{" "}
      <b>
        in {formatValue(left)}
        {unit && ` ${plural(withSpaces(unit), left)}`}
      </b>
    </p>
  );
}

function DerivedValues({ values }: { values: Named }) {
  const entries = Object.entries(values);
  if (entries.length === 0) return null;
  return (
    <div class="part">
      <h4>Worked out</h4>
      <div class="facts">
        <Paged items={entries}>
          {([name, value]) => (
            <Badge name={name} label={asTitle(name)} value={value} />
          )}
        </Paged>
      </div>
    </div>
  );
}
