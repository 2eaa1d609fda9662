// Everyone in the game at a glance, side by side. A click on one brings up their sheet, and makes them the one who acts.

import { clsx } from "clsx";
import type { FieldState, Sheet, Step } from "harm-wasm";

import type { CharacterView, GameView } from "../engine/move.ts";
import { asTitle, formatValue } from "../format.ts";
import { Paged } from "../paged.tsx";
import { pickedCharacter } from "../place.ts";
import { fieldLabel, isGauge } from "./fields.tsx";
import { characterTitle } from "./sheet.tsx";
import { changedFields } from "./steps.tsx";

const MAX_MARKS = 5;

interface Props {
  view: GameView;
  shown: CharacterView | undefined;
  /** Those of the latest turn. */
  steps: Step[];
}

export function Roster({ view, shown, steps }: Props) {
  return (
    <div class="roster" role="group" aria-label="Characters">
      <Paged
        items={bySide(view.characters.map(({ sheet }) => sheet))}
        pageSize={12}
      >
        {([side, sheets]) => (
          <div class="side" role="group" aria-label={side || "No side"}>
            {side && <h3>{asTitle(side)}</h3>}
            <Paged items={sheets} pageSize={24}>
              {(sheet) => (
                <Card
                  key={sheet.name}
                  sheet={sheet}
                  isShown={sheet === shown?.sheet}
                  hasChanged={changedFields(steps, sheet).size > 0}
                />
              )}
            </Paged>
          </div>
        )}
      </Paged>
    </div>
  );
}

/** Those on no side are under the empty name. */
export function bySide(sheets: Sheet[]): [string, Sheet[]][] {
  const sides = new Map<string, Sheet[]>();
  for (const sheet of sheets) {
    const members = sides.get(sheet.side ?? "") ?? [];
    members.push(sheet);
    sides.set(sheet.side ?? "", members);
  }
  return [...sides];
}

function Card({
  sheet,
  isShown,
  hasChanged,
}: {
  sheet: Sheet;
  isShown: boolean;
  hasChanged: boolean;
}) {
  const gauge = sheet.fields.find(isGauge);
  const marks = marksOf(sheet, gauge);
  const bottom = gauge?.min ?? 0;
  return (
    <button
      class={clsx("glance", hasChanged && "changed")}
      aria-current={isShown}
      onClick={() => (pickedCharacter.value = sheet.name)}
    >
      <b>{characterTitle(sheet)}</b>
      {gauge && (
        <span class={clsx("first", gauge.counts_down && "down")}>
          <progress
            max={gauge.max - bottom}
            value={gauge.value - bottom}
            aria-hidden="true"
          />
          {reading(gauge)}
        </span>
      )}
      {marks.length > 0 && (
        <small>
          {marks.slice(0, MAX_MARKS).join(", ")}
          {marks.length > MAX_MARKS && ", …"}
        </small>
      )}
    </button>
  );
}

/** Whatever else is not as it would be on a fresh sheet: flags that are up, tracks that are marked, and entries. */
function marksOf(sheet: Sheet, shownAlready: FieldState | undefined): string[] {
  const tracks = sheet.fields.filter(
    (field) => !field.is_stat && field !== shownAlready,
  );
  const flags = tracks.filter(({ value }) => value === true).map(fieldLabel);
  const marked = tracks.filter(isMarked).map(reading);
  const lists = sheet.lists
    .filter(({ entries }) => entries.length > 0)
    .map(({ name, entries }) => `${asTitle(name)} ${entries.length}`);
  return [...flags, ...marked, ...lists];
}

function isMarked({ value, min, max, counts_down }: FieldState): boolean {
  const unmarked = counts_down && max !== null ? max : (min ?? 0);
  return typeof value === "number" && value !== unmarked;
}

function reading(field: FieldState): string {
  const top = field.max === null ? "" : `/${field.max}`;
  return `${fieldLabel(field)} ${formatValue(field.value)}${top}`;
}
