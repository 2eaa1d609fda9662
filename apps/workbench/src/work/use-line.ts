// A scenario's `use` line, which says what it is played under. The sliders edit it, so that the text is the only truth.

// `.` stops at U+2028 and U+2029, which end a scenario's line as `\n` does.
const USE = /^([ \t]*use[ \t]+)(["“].*?["”]|'.*?'|[^\s#;]+)((?:(?![#;]).)*)/im;
const SETTING = /(?<![\p{L}\p{N}_])([\p{L}\p{N}_]+)[ \t]*=/u;

function parts(scenario: string) {
  const found = USE.exec(scenario);
  if (!found) return undefined;
  const [whole, start = "", target = "", rest = ""] = found;
  const pieces = rest.split(SETTING);
  const settings = new Map<string, string>();
  for (let at = 1; at < pieces.length; at += 2)
    settings.set(fold(pieces[at] ?? ""), pieces[at + 1]?.trim() ?? "");
  const rewrite = (line: string) =>
    scenario.slice(0, found.index) +
    start +
    line +
    scenario.slice(found.index + whole.trimEnd().length);
  return { target, rest: rest.trimEnd(), settings, rewrite };
}

export function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** The bundled name or the path that it uses. */
export function used(scenario: string): string | undefined {
  return parts(scenario)?.target.replace(/^["“'](.*)["”']$/, "$1");
}

/** Each changed setting's folded name, and its value as written. */
export function changedSettings(scenario: string): Map<string, string> {
  return parts(scenario)?.settings ?? new Map<string, string>();
}

/** A scenario of that line alone, which loads even while the other lines do not. */
export function useLine(
  scenario: string,
  { settings }: { settings: boolean },
): string {
  const line = parts(scenario);
  return line ? `use ${line.target}${settings ? line.rest : ""}` : "";
}

export function withUsed(scenario: string, target: string): string {
  const line = parts(scenario);
  const written = target.includes(".") ? `"${target}"` : target;
  return line
    ? line.rewrite(written + line.rest)
    : `use ${written}\n${scenario}`;
}

/** With no value, the setting goes back to the ruleset's own. */
export function withSetting(
  scenario: string,
  name: string,
  value?: string,
): string {
  const line = parts(scenario);
  if (!line) return scenario;
  if (value === undefined) line.settings.delete(fold(name));
  else line.settings.set(fold(name), value);
  return line.rewrite(
    [line.target, ...Array.from(line.settings, (pair) => pair.join("="))].join(
      " ",
    ),
  );
}
