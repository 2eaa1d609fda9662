// Reads a duration such as `1h30min`, closely enough to sort it or to place a slider's thumb.

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
const WEEK = 7 * DAY;

/** A unit is known by its first letter. */
const SECONDS_IN: Record<string, number> = {
  s: 1,
  m: MINUTE,
  h: HOUR,
  d: DAY,
  w: WEEK,
};
const COUNT_AND_UNIT = /(\d{1,18}) ?([smhdw])/g;

export function roughSeconds(duration: string): number {
  let seconds = 0;
  for (const [, count, unit = ""] of duration.matchAll(COUNT_AND_UNIT)) {
    seconds += Number(count) * (SECONDS_IN[unit] ?? 0);
  }
  return duration.startsWith("-") ? -seconds : seconds;
}
