// How CodeMirror is set up, and the few things that the page tells it to do.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  type Language,
  bracketMatching,
  indentUnit,
} from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  Annotation,
  type ChangeSpec,
  EditorState,
  Transaction,
} from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Location, Problem } from "harm-wasm";

import { toDiagnostics, toRange } from "./diagnostics.tsx";
import { editorsHelp } from "./help.tsx";
import { colours } from "./highlighting.ts";

export interface EditorOptions {
  /** What a screen reader calls it. */
  label: string;
  language: Language;
  nameOfFile: () => string;
  /** Gets the whole text after each of the visitor's own changes. */
  onEdit: (text: string) => void;
}

/** Marks a change that the page made, such as a slider's, and that `onEdit` must not hear of. */
const fromPage = Annotation.define<boolean>();

/** For a new text, with no history. */
export function newState(text: string, options: EditorOptions): EditorState {
  const extensions = [
    lineNumbers(),
    lintGutter(),
    highlightActiveLine(),
    highlightSpecialChars(),
    bracketMatching(),
    options.language,
    colours,
    history(),
    indentUnit.of("    "),
    editorsHelp(options.nameOfFile),
    keymap.of([
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
      ...lintKeymap,
    ]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({
      "aria-label": options.label,
      tabindex: "0",
    }),
    EditorView.updateListener.of((update) => {
      if (isVisitorsEdit(update)) options.onEdit(update.state.doc.toString());
    }),
  ];
  return EditorState.create({ doc: text, extensions });
}

/** Turns to another text, with its cursor in sight. */
export function showState(view: EditorView, state: EditorState): void {
  view.setState(state);
  const { top } = view.lineBlockAt(state.selection.main.head);
  view.scrollDOM.scrollTop = Math.max(0, top - view.scrollDOM.clientHeight / 2);
}

function isVisitorsEdit({ docChanged, transactions }: ViewUpdate): boolean {
  return (
    docChanged &&
    !transactions.some((transaction) => transaction.annotation(fromPage))
  );
}

/** Replaces only the part that differs, which keeps the cursor and the scroll where they were. */
export function updateText(view: EditorView, text: string): void {
  const changes = difference(view.state.doc.toString(), text);
  // Ctrl+Z is for the visitor's own typing. It must not take back another tab's, or half of a renaming.
  const annotations = [fromPage.of(true), Transaction.addToHistory.of(false)];
  view.dispatch({ changes, annotations });
}

/** What lies between the start that two texts share and the end that they share. */
function difference(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let prefix = 0;
  while (prefix < shorter && before[prefix] === after[prefix]) {
    prefix++;
  }
  let suffix = 0;
  while (
    prefix + suffix < shorter &&
    before.at(-1 - suffix) === after.at(-1 - suffix)
  ) {
    suffix++;
  }
  return {
    from: prefix,
    to: before.length - suffix,
    insert: after.slice(prefix, after.length - suffix),
  };
}

export function underline(
  view: EditorView,
  fileName: string,
  problems: Problem[],
): void {
  const diagnostics = toDiagnostics(view.state.doc, fileName, problems);
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/** Selects a place, brings it into sight, and takes the keyboard. */
export function select(view: EditorView, place: Location): void {
  const { from, to } = toRange(view.state.doc, place);
  view.dom.scrollIntoView({ block: "nearest" });
  view.dispatch({
    selection: { anchor: from, head: to },
    effects: EditorView.scrollIntoView(from, { y: "center" }),
  });
  view.focus();
}
