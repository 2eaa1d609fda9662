// One field of a sheet. A track with a top is a gauge of boxes, a clock or a bar. Any other is a badge.

import { clsx } from "clsx";
import type { FieldState, Value } from "harm-wasm";

import { asTitle, formatValue, withSpaces } from "../format.ts";
import { range } from "../range.ts";

/** A longer track is drawn as a bar. */
const MAX_BOXES = 24;
const CLOCK_RADIUS = 20;

/** The `member` of `family[member]`. */
const MEMBER = /\[(.*)\]$/;

type GaugeField = FieldState & { value: number; max: number };

interface GaugeProps {
  field: GaugeField;
  size: number;
  filled: number;
}

export function isGauge(field: FieldState): field is GaugeField {
  const { is_stat, value, min, max } = field;
  return (
    !is_stat && typeof value === "number" && max !== null && max > (min ?? 0)
  );
}

/** A family's member is under the family's heading, so its own name is enough. */
export function fieldLabel({ name }: FieldState): string {
  return asTitle(MEMBER.exec(name)?.[1] ?? name);
}

interface TrackProps {
  field: GaugeField;
  about: string | undefined;
  isChanged: boolean;
}

export function Track({ field, about, isChanged }: TrackProps) {
  const bottom = field.min ?? 0;
  const filled = field.value - bottom;
  const boxLabel = field.labels[filled - 1];
  return (
    <div
      class={clsx("track", field.counts_down && "down", isChanged && "changed")}
      role="group"
      aria-label={field.name}
      title={about}
    >
      <span class="name">{fieldLabel(field)}</span>
      <Gauge field={field} size={field.max - bottom} filled={filled} />
      <span class="reading">
        <b>{formatValue(field.value)}</b>/{field.max}
        {boxLabel && <em> {withSpaces(boxLabel)}</em>}
      </span>
    </div>
  );
}

function Gauge(props: GaugeProps) {
  const { field, size, filled } = props;
  if (size > MAX_BOXES || field.drawn_as === "plain") {
    return <progress max={size} value={filled} aria-hidden="true" />;
  }
  return field.drawn_as === "clock" ? (
    <Clock {...props} />
  ) : (
    <Boxes {...props} />
  );
}

function Boxes({ field, size, filled }: GaugeProps) {
  return (
    <span class="boxes" aria-hidden="true">
      {range(size).map((index) => (
        <i
          class={clsx(index < filled && "filled")}
          title={field.labels[index]}
        />
      ))}
    </span>
  );
}

function Clock({ size, filled }: GaugeProps) {
  return (
    <svg class="clock" viewBox="-22 -22 44 44" aria-hidden="true">
      {range(size).map((index) => (
        <path
          class={clsx(index < filled && "filled")}
          d={clockSegment(index, size)}
        />
      ))}
    </svg>
  );
}

/** An SVG path for one slice. It has two arcs, so that a clock of one segment is still a circle. */
function clockSegment(index: number, size: number): string {
  const start = clockPoint(index / size);
  const middle = clockPoint((index + 0.5) / size);
  const end = clockPoint((index + 1) / size);
  const arcTo = `A${CLOCK_RADIUS} ${CLOCK_RADIUS} 0 0 1`;
  return `M0 0L${start}${arcTo} ${middle}${arcTo} ${end}Z`;
}

/** The point on the rim that is this much of a turn, clockwise, from the top. */
function clockPoint(turn: number): string {
  const angle = turn * 2 * Math.PI;
  const x = Math.sin(angle) * CLOCK_RADIUS;
  const y = -Math.cos(angle) * CLOCK_RADIUS;
  return `${x.toFixed(2)} ${y.toFixed(2)}`;
}

interface BadgeProps {
  name: string;
  label: string;
  value: Value;
  isChanged?: boolean;
}

export function Badge({ name, label, value, isChanged }: BadgeProps) {
  const isFlag = typeof value === "boolean";
  return (
    <span
      class={clsx(
        "fact",
        isFlag && `flag is-${String(value)}`,
        isChanged && "changed",
      )}
      role="group"
      aria-label={name}
    >
      {label}
      {isFlag && ":"} <b>{formatValue(value) || "none"}</b>
    </span>
  );
}
