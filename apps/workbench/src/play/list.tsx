// One list of a sheet: its entries in a row, or a ladder of levels with their slots.

import type { ListState, Named, Value } from "harm-wasm";

import { asTitle, formatValue, withSpaces } from "../format.ts";
import { Paged } from "../paged.tsx";
import { range } from "../range.ts";

const MAX_FREE_SLOTS = 24;

// An entry's first field is its name. In a ladder, its second is its level. The rest are details.
const NAME_FIELD = 0;
const LEVEL_FIELD = 1;

export function entryName(entry: Named): string {
  const name = Object.values(entry)[NAME_FIELD];
  return name === null ? "nobody" : String(name ?? "");
}

export function List({ list }: { list: ListState }) {
  const { name, entries, levels } = list;
  return (
    <div class="part" role="group" aria-label={name}>
      <h4>{asTitle(name)}</h4>
      {levels.length === 0 && <PlainEntries entries={entries} />}
      <Paged items={levels.toReversed()}>
        {({ level, slots }) => (
          <Level level={level} slots={slots} entries={entries} />
        )}
      </Paged>
    </div>
  );
}

function PlainEntries({ entries }: { entries: Named[] }) {
  return (
    <div class="slots">
      <Paged items={entries}>
        {(entry) => <Entry entry={entry} firstDetail={NAME_FIELD + 1} />}
      </Paged>
      {entries.length === 0 && <span class="faint">None</span>}
    </div>
  );
}

interface LevelProps {
  level: Value;
  /** `null` where there is no limit. */
  slots: number | null;
  /** The whole ladder's. */
  entries: Named[];
}

function Level({ level, slots, entries }: LevelProps) {
  const held = entries.filter(
    (entry) => Object.values(entry)[LEVEL_FIELD] === level,
  );
  const label =
    typeof level === "number" ? `Level ${level}` : asTitle(formatValue(level));
  return (
    <div class="level">
      <span class="name">{label}</span>
      <div class="slots">
        <Paged items={held}>
          {(entry) => <Entry entry={entry} firstDetail={LEVEL_FIELD + 1} />}
        </Paged>
        {slots === null ? (
          <span class="entry free">no limit</span>
        ) : (
          <FreeSlots count={slots - held.length} />
        )}
      </div>
    </div>
  );
}

function FreeSlots({ count }: { count: number }) {
  const shown = Math.max(0, Math.min(MAX_FREE_SLOTS, count));
  return (
    <>
      {range(shown).map(() => (
        <span class="entry free">free</span>
      ))}
    </>
  );
}

function Entry({ entry, firstDetail }: { entry: Named; firstDetail: number }) {
  const details = Object.entries(entry)
    .slice(firstDetail)
    .filter(([, value]) => value !== false && value !== "")
    .map(([name, value]) => describeDetail(name, value));
  return (
    <span class="entry">
      <b>{entryName(entry)}</b> <small>{details.join(" · ")}</small>
    </span>
  );
}

/** A flag that is set needs only its name. */
function describeDetail(name: string, value: Value): string {
  if (value === true) return withSpaces(name);
  return `${withSpaces(name)} ${formatValue(value)}`;
}
