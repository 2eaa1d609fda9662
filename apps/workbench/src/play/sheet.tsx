// A character sheet, drawn from the declarations alone.

import type {
  FieldState,
  ListState,
  Named,
  Outline,
  Sheet as State,
  TimerState,
  Value,
} from "harm-wasm";

import { Some } from "../some.tsx";
import { shown, spaced, title } from "../words.ts";

const MOST_BOXES = 24;

interface Gauge {
  size: number;
  filled: number;
  labels: string[];
}

function gauge({ value, min, max, labels }: FieldState): Gauge | undefined {
  if (typeof value !== "number" || max === null) return undefined;
  const low = min ?? 0;
  return max > low
    ? { size: max - low, filled: value - low, labels }
    : undefined;
}

const upTo = (count: number) => Array.from({ length: count }, (_, at) => at);

function Clock({ size, filled }: Gauge) {
  const point = (at: number) => {
    const turn = (at / size) * 2 * Math.PI;
    return `${(Math.sin(turn) * 20).toFixed(2)} ${(-Math.cos(turn) * 20).toFixed(2)}`;
  };
  // Two arcs each, so that a clock of one segment is still a circle.
  const segment = (at: number) =>
    `M0 0L${point(at)}A20 20 0 0 1 ${point(at + 0.5)}A20 20 0 0 1 ${point(at + 1)}Z`;
  return (
    <svg class="clock" viewBox="-22 -22 44 44" aria-hidden="true">
      {upTo(size).map((at) => (
        <path class={at < filled ? "filled" : ""} d={segment(at)} />
      ))}
    </svg>
  );
}

function Boxes({ size, filled, labels }: Gauge) {
  return (
    <span class="boxes" aria-hidden="true">
      {upTo(size).map((at) => (
        <i class={at < filled ? "filled" : ""} title={labels[at]} />
      ))}
    </span>
  );
}

/** `family[member]` is headed by its family, so the member is enough. */
function ownName({ name }: FieldState): string {
  return title(/\[(.*)\]$/.exec(name)?.[1] ?? name);
}

function Track({
  field,
  about,
  isChanged,
}: {
  field: FieldState;
  about?: string;
  isChanged: boolean;
}) {
  const drawn = gauge(field);
  const label = drawn?.labels[drawn.filled - 1];
  const Shape = field.drawn_as === "clock" ? Clock : Boxes;
  const style = ["track", field.counts_down && "down", isChanged && "changed"]
    .filter(Boolean)
    .join(" ");
  return (
    <div class={style} role="group" aria-label={field.name} title={about}>
      <span class="name">{ownName(field)}</span>
      {drawn &&
        (drawn.size > MOST_BOXES || field.drawn_as === "plain" ? (
          <progress max={drawn.size} value={drawn.filled} aria-hidden="true" />
        ) : (
          <Shape {...drawn} />
        ))}
      <span class="reading">
        <b>{shown(field.value)}</b>/{field.max}
        {label && <em> {spaced(label)}</em>}
      </span>
    </div>
  );
}

function Fact({
  name,
  label,
  value,
  isChanged,
}: {
  name: string;
  label: string;
  value: Value;
  isChanged?: boolean;
}) {
  const style = [
    "fact",
    typeof value === "boolean" && `flag is-${String(value)}`,
    isChanged && "changed",
  ];
  return (
    <span
      class={style.filter(Boolean).join(" ")}
      role="group"
      aria-label={name}
    >
      {label}
      {typeof value === "boolean" && ":"} <b>{shown(value) || "none"}</b>
    </span>
  );
}

function Entry({ entry, skip }: { entry: Named; skip: number }) {
  const fields = Object.entries(entry);
  const details = fields
    .slice(skip)
    .filter(([, value]) => value !== false && value !== "");
  return (
    <span class="entry">
      <b>{String(fields[0]?.[1] ?? "")}</b>{" "}
      <small>
        {details
          .map(
            ([name, value]) =>
              spaced(name) + (value === true ? "" : ` ${shown(value)}`),
          )
          .join(" · ")}
      </small>
    </span>
  );
}

function List({ list: { name, entries, levels } }: { list: ListState }) {
  return (
    <div class="part" role="group" aria-label={name}>
      <h4>{title(name)}</h4>
      {levels.length === 0 && (
        <div class="slots">
          <Some of={entries}>
            {(entry) => <Entry entry={entry} skip={1} />}
          </Some>
          {entries.length === 0 && <span class="faint">None</span>}
        </div>
      )}
      <Some of={levels.toReversed()}>
        {({ level, slots }) => {
          const held = entries.filter(
            (entry) => Object.values(entry)[1] === level,
          );
          const free =
            slots === null
              ? 1
              : Math.max(0, Math.min(MOST_BOXES, slots - held.length));
          return (
            <div class="level">
              <span class="name">
                {typeof level === "number"
                  ? `Level ${level}`
                  : title(shown(level))}
              </span>
              <div class="slots">
                <Some of={held}>
                  {(entry) => <Entry entry={entry} skip={2} />}
                </Some>
                {upTo(free).map(() => (
                  <span class="entry free">
                    {slots === null ? "no limit" : "free"}
                  </span>
                ))}
              </div>
            </div>
          );
        }}
      </Some>
    </div>
  );
}

function Timer({ timer: { name, of, left, unit } }: { timer: TimerState }) {
  return (
    <p class="timer">
      <span>
        {title(name)}
        {of !== null && ` (${shown(of)})`}
      </span>{" "}
      <b>
        in {shown(left)}
        {unit && ` ${spaced(unit)}${left === 1 ? "" : "s"}`}
      </b>
    </p>
  );
}

/** `changed` has the names of what the latest turn changed. */
export function Sheet({
  sheet,
  outline,
  changed,
}: {
  sheet: State;
  outline: Outline;
  changed: Set<string>;
}) {
  const abouts = new Map(
    outline.fields.map(({ name, about }) => [name, about ?? undefined]),
  );
  const isTrack = (field: FieldState) =>
    !field.is_stat && gauge(field) !== undefined;
  const parts = new Map<string, FieldState[]>();
  for (const field of sheet.fields.toSorted(
    (a, b) => +a.is_stat - +b.is_stat,
  )) {
    const heading = field.family
      ? title(field.family)
      : field.is_stat
        ? "Stats"
        : "Tracks";
    parts
      .set(heading, parts.get(heading) ?? [])
      .get(heading)
      ?.push(field);
  }
  const drawParts = (ofStats: boolean) => (
    <Some of={[...parts].filter(([, [first]]) => first?.is_stat === ofStats)}>
      {([heading, fields]) => (
        <div class="part">
          <h4>{heading}</h4>
          <div class="tracks">
            <Some of={fields.filter(isTrack)}>
              {(field) => (
                <Track
                  field={field}
                  about={abouts.get(field.name)}
                  isChanged={changed.has(field.name)}
                />
              )}
            </Some>
          </div>
          <div class="facts">
            <Some of={fields.filter((field) => !isTrack(field))}>
              {(field) => (
                <Fact
                  name={field.name}
                  label={ownName(field)}
                  value={field.value}
                  isChanged={changed.has(field.name)}
                />
              )}
            </Some>
          </div>
        </div>
      )}
    </Some>
  );
  const values = Object.entries(sheet.values);
  return (
    <section class="sheet card" aria-label="Character sheet">
      <header>
        <h3>{sheet.name || "The character"}</h3>
        <span class="faint">{outline.name}</span>
      </header>
      {drawParts(false)}
      <Some of={sheet.lists}>{(list) => <List list={list} />}</Some>
      {sheet.timers.length > 0 && (
        <div class="part" role="group" aria-label="Timers">
          <h4>Time is running</h4>
          <Some of={sheet.timers}>{(timer) => <Timer timer={timer} />}</Some>
        </div>
      )}
      {drawParts(true)}
      {values.length > 0 && (
        <div class="part">
          <h4>Worked out</h4>
          <div class="facts">
            <Some of={values}>
              {([name, value]) => (
                <Fact name={name} label={title(name)} value={value} />
              )}
            </Some>
          </div>
        </div>
      )}
    </section>
  );
}
