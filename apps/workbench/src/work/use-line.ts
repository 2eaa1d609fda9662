// Reads and rewrites a scenario's `use` line, which names its ruleset and changes its settings.
// The sliders edit this line, so that the text is the only truth.

// The target is in quotes, or is one word. The settings run up to a comment, a `;` or the line's
// end. `.` stops at U+2028 and U+2029, which end a scenario's line as `\n` does.
const USE_LINE =
  /^(?<keyword>[ \t]*use[ \t]+)(?<target>["“].*?["”]|'.*?'|[^\s#;]+)(?<settings>(?:(?![#;]).)*)/im;
const SETTING_NAME = /(?<![\p{L}\p{N}_])([\p{L}\p{N}_]+)[ \t]*=/u;
const QUOTED = /^["“'](.*)["”']$/;

/** A scenario, cut into four parts that join up to give it again. */
interface Parts {
  /** Everything up to the target, `use` included. */
  before: string;
  /** The bundled name or the path, with any quotes. */
  target: string;
  /** Such as ` miracle_on=7`. */
  settings: string;
  after: string;
}

function split(scenario: string): Parts | undefined {
  const match = USE_LINE.exec(scenario);
  if (!match?.groups) return undefined;
  const { keyword = "", target = "", settings = "" } = match.groups;
  return {
    before: scenario.slice(0, match.index) + keyword,
    target,
    settings: settings.trimEnd(),
    after: scenario.slice(match.index + match[0].trimEnd().length),
  };
}

function join({ before, target, settings, after }: Parts): string {
  return before + target + settings + after;
}

/** The form in which two spellings of one name are equal. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** Takes any quotes off a bundled name or a path. */
export function unquoted(target: string): string {
  return target.replace(QUOTED, "$1");
}

/** Each changed setting's folded name, and its value as written. */
export function changedSettings(scenario: string): Map<string, string> {
  // The pattern captures, so after the first piece, names and values take turns.
  const pieces = split(scenario)?.settings.split(SETTING_NAME) ?? [];
  const settings = new Map<string, string>();
  for (let index = 1; index < pieces.length; index += 2) {
    const name = pieces[index] ?? "";
    const value = pieces[index + 1] ?? "";
    settings.set(foldName(name), value.trim());
  }
  return settings;
}

/** A scenario of that line alone, which loads even while the other lines do not. */
export function useLineOnly(scenario: string): string {
  const parts = split(scenario);
  return parts ? `use ${parts.target}${parts.settings}` : "";
}

export function useLineWithoutSettings(scenario: string): string {
  const parts = split(scenario);
  return parts ? `use ${parts.target}` : "";
}

export function withUsedRuleset(scenario: string, name: string): string {
  const isPath = name.includes(".");
  const target = isPath ? `"${name}"` : name;
  const parts = split(scenario);
  return parts ? join({ ...parts, target }) : `use ${target}\n${scenario}`;
}

/** With no value, the setting goes back to the ruleset's own. */
export function withSetting(
  scenario: string,
  name: string,
  value: string | undefined,
): string {
  const parts = split(scenario);
  if (!parts) return scenario;

  const changed = changedSettings(scenario);
  if (value === undefined) {
    changed.delete(foldName(name));
  } else {
    changed.set(foldName(name), value);
  }
  const settings = Array.from(
    changed,
    ([key, written]) => ` ${key}=${written}`,
  );
  return join({ ...parts, settings: settings.join("") });
}
