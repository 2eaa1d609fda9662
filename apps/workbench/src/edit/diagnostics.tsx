// Turns harm's problems and locations into CodeMirror's.

import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Location, Problem } from "harm-wasm";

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
  for (const { at, severity, message, help, related } of problems) {
    if (at && baseName(at.file) === fileName) {
      diagnostics.push({
        ...toRange(doc, at),
        severity: SEVERITIES[severity],
        message: help ? `${message}\n${help}` : message,
      });
    }
    diagnostics.push(...toDiagnostics(doc, fileName, related));
  }
  return diagnostics;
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
