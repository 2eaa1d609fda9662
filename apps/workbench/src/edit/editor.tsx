// CodeMirror, showing one text.

import {
  type CompletionSource,
  autocompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  type Language,
  bracketMatching,
  indentUnit,
} from "@codemirror/language";
import {
  type Diagnostic,
  lintGutter,
  lintKeymap,
  setDiagnostics,
} from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { Annotation, EditorState, type Text as Doc } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { Location, Problem } from "harm-wasm";
import { useLayoutEffect, useRef } from "preact/hooks";

import { openings } from "../work/desk.ts";
import { type Text, baseName } from "../work/work.ts";
import { revealed } from "./checking.ts";
import { colours } from "./languages.ts";

interface Props {
  label: string;
  file: Text;
  language: Language;
  complete: CompletionSource;
  /** Nothing while they are out of date, so that the old underlines move with the text. */
  problems: Problem[] | undefined;
  onEdit: (text: string) => void;
}

const fromOutside = Annotation.define<boolean>();

function range(doc: Doc, at: Location): { from: number; to: number } {
  const offset = (line: number, column: number) => {
    const { from, text } = doc.line(Math.min(line, doc.lines));
    // harm's columns count characters, and JavaScript's count halves of some.
    return (
      from +
      Array.from(text)
        .slice(0, column - 1)
        .join("").length
    );
  };
  return {
    from: offset(at.line, at.column),
    to: offset(at.end_line, at.end_column),
  };
}

function diagnostics(
  doc: Doc,
  name: string,
  problems: Problem[],
): Diagnostic[] {
  return problems.flatMap(({ at, severity, message, help, related }) => {
    const others = diagnostics(doc, name, related);
    if (!at || baseName(at.file) !== name) return others;
    const level =
      severity === "note"
        ? "hint"
        : severity === "warning"
          ? "warning"
          : "error";
    return [
      {
        ...range(doc, at),
        severity: level,
        message: help ? `${message}\n${help}` : message,
      },
      ...others,
    ];
  });
}

/** Only the part that differs is replaced, which keeps the cursor and the scroll where they were. */
function change(old: string, text: string) {
  let from = 0;
  while (from < old.length && old[from] === text[from]) from++;
  let same = 0;
  while (
    same < Math.min(old.length, text.length) - from &&
    old.at(-1 - same) === text.at(-1 - same)
  )
    same++;
  return {
    from,
    to: old.length - same,
    insert: text.slice(from, text.length - same),
  };
}

export function Editor({
  label,
  file,
  language,
  complete,
  problems,
  onEdit,
}: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const latest = useRef({ name: "", opening: 0, onEdit });
  const [place, opening] = [revealed.value, openings.value];

  useLayoutEffect(() => {
    view.current = new EditorView({ parent: parent.current ?? undefined });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const [editor, before] = [view.current, latest.current];
    latest.current = { name: file.name, opening, onEdit };
    const old = editor?.state.doc.toString();
    if (!editor || old === undefined) return;
    // A bundled ruleset changes its name at the first edit, and is still the text that is being typed in.
    if (
      opening !== before.opening ||
      (file.name !== before.name && old !== file.text)
    ) {
      const extensions = [
        [
          lineNumbers(),
          lintGutter(),
          highlightActiveLine(),
          highlightSpecialChars(),
          bracketMatching(),
        ],
        [
          language,
          colours,
          history(),
          indentUnit.of("    "),
          autocompletion({ override: [complete], icons: false }),
        ],
        keymap.of([
          ...defaultKeymap,
          ...historyKeymap,
          ...searchKeymap,
          ...lintKeymap,
        ]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          const isTyped =
            docChanged &&
            !transactions.some((each) => each.annotation(fromOutside));
          if (isTyped) latest.current.onEdit(state.doc.toString());
        }),
      ];
      editor.setState(EditorState.create({ doc: file.text, extensions }));
      editor.scrollDOM.scrollTop = 0;
    } else if (old !== file.text) {
      editor.dispatch({
        changes: change(old, file.text),
        annotations: fromOutside.of(true),
      });
    }
  });

  useLayoutEffect(() => {
    const editor = view.current;
    if (problems)
      editor?.dispatch(
        setDiagnostics(
          editor.state,
          diagnostics(editor.state.doc, file.name, problems),
        ),
      );
  }, [problems, file.name]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || !place || baseName(place.file) !== file.name) return;
    const { from, to } = range(editor.state.doc, place);
    editor.dom.scrollIntoView({ block: "nearest" });
    editor.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    editor.focus();
  }, [place]);

  return <div class="editor" ref={parent} />;
}
