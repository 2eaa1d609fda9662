// Turns harm's problems and locations into CodeMirror's.

import type { Action, Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Location, Problem } from "harm-wasm";

import { Words, asElement } from "../words.tsx";
import { baseName } from "../work/work.ts";

const SEVERITIES: Record<Problem["severity"], Diagnostic["severity"]> = {
  error: "error",
  failure: "error",
  warning: "warning",
  note: "hint",
};

/** The underlines for those of the problems, and of their related ones, that are in this file. */
export function toDiagnostics(
  doc: Text,
  fileName: string,
  problems: Problem[],
): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const { at, severity, message, help, related, fix } of problems) {
    const text = help ? `${message}\n${help}` : message;
    if (at && baseName(at.file) === fileName) {
      diagnostics.push({
        ...toRange(doc, at),
        severity: SEVERITIES[severity],
        message: text,
        renderMessage: () => asElement(<Words text={text} />),
        actions: fix && isSamePlace(fix.at, at) ? [replaceWith(fix.text)] : [],
      });
    }
    diagnostics.push(...toDiagnostics(doc, fileName, related));
  }
  return diagnostics;
}

function isSamePlace(one: Location, other: Location): boolean {
  const corners = ({ line, column, end_line, end_column }: Location) =>
    [line, column, end_line, end_column].join();
  return one.file === other.file && corners(one) === corners(other);
}

/** It replaces whatever is underlined by then, since underlines move with the text. */
function replaceWith(insert: string): Action {
  return {
    name: `Write ${insert}`,
    apply: (view, from, to) => view.dispatch({ changes: { from, to, insert } }),
  };
}

export function toRange(
  doc: Text,
  place: Location,
): { from: number; to: number } {
  return {
    from: toOffset(doc, place.line, place.column),
    to: toOffset(doc, place.end_line, place.end_column),
  };
}

/** harm's columns count characters from 1. CodeMirror's offsets count UTF-16 units from 0. */
function toOffset(doc: Text, lineNumber: number, column: number): number {
  const line = doc.line(Math.min(lineNumber, doc.lines));
  const charactersBefore = Array.from(line.text).slice(0, column - 1);
  return line.from + charactersBefore.join("").length;
}
