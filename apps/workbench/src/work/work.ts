// A piece of work: one scenario, and the rulesets beside it, as they would lie in a folder.

export interface TextFile {
  name: string;
  text: string;
}

/** Links and the browser's storage hold this as JSON, so its fields' names are fixed. */
export interface Work {
  scenario: TextFile;
  rulesets: TextFile[];
}

export const RULESET_NAME = /\.ron$/i;
export const SCENARIO_NAME = /\.harm$/i;

/** The largest file that is opened, and the most that a link may hold once it is unpacked. */
export const MAX_TEXT_BYTES = 1_000_000;

export function baseName(path: string): string {
  const lastSeparator = Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\"));
  return path.slice(lastSeparator + 1);
}

/** A work has no folders, so a path means the file of its last part. */
export function findRuleset(work: Work, path: string): TextFile | undefined {
  const name = baseName(path);
  return work.rulesets.find((file) => file.name === name);
}

export function ownFiles(work: Work): TextFile[] {
  return [work.scenario, ...work.rulesets];
}

/** Changes any of its files, or none. */
export function withEachFile(
  work: Work,
  changed: (file: TextFile) => TextFile,
): Work {
  return {
    scenario: changed(work.scenario),
    rulesets: work.rulesets.map(changed),
  };
}

export function withScenarioText(work: Work, text: string): Work {
  return { ...work, scenario: { ...work.scenario, text } };
}

/** Adds a line at the scenario's end. */
export function withLine(work: Work, line: string): Work {
  return withScenarioText(work, `${work.scenario.text.trimEnd()}\n${line}\n`);
}

/** Adds a ruleset, or replaces the one of its name. */
export function withRuleset(work: Work, file: TextFile): Work {
  const rulesets = work.rulesets.map((own) =>
    own.name === file.name ? file : own,
  );
  if (!rulesets.includes(file)) rulesets.push(file);
  return { ...work, rulesets };
}

/** For the repository's own texts: the file that this one names in quotes, then the one that that names, and so on. */
export function namedBy({ text }: TextFile, files: TextFile[]): TextFile[] {
  const named = files.find(({ name }) => text.includes(`"${name}"`));
  const others = files.filter((file) => file !== named);
  return named ? [named, ...namedBy(named, others)] : [];
}
