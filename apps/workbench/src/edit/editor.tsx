// An editor for one text. It keeps CodeMirror, which has state of its own, in step with the page.

import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Problem } from "harm-wasm";
import { useLayoutEffect, useRef } from "preact/hooks";

import { openCount, opened } from "../work/open-work.ts";
import { type TextFile, baseName } from "../work/work.ts";
import {
  type EditorOptions,
  newState,
  select,
  showState,
  underline,
  updateText,
} from "./codemirror.ts";
import { revealedPlace } from "./showing.ts";

interface Props extends Omit<EditorOptions, "nameOfFile"> {
  file: TextFile;
  /** `undefined` while they are out of date, so that the old underlines move with the text. */
  problems: Problem[] | undefined;
}

/** Each text that has been looked at and left, with its cursor and what Ctrl+Z can undo. */
const leftStates = new Map<string, EditorState>();

export function Editor({ file, problems, onEdit, ...options }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const viewRef = useRef<EditorView | undefined>(undefined);
  const lastRender = useRef({ key: "", fileName: "", openCount: -1, onEdit });
  const key = `${opened.value.id}/${file.name}`;
  const currentOpenCount = openCount.value;
  const place = revealedPlace.value;

  useLayoutEffect(() => {
    const view = new EditorView({ parent: parent.current ?? undefined });
    viewRef.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const previous = lastRender.current;
    lastRender.current = {
      key,
      fileName: file.name,
      openCount: currentOpenCount,
      onEdit,
    };
    const view = viewRef.current;
    if (!view) return;

    const textDiffers = view.state.doc.toString() !== file.text;
    const isOtherWork = currentOpenCount !== previous.openCount;
    // A bundled ruleset gets a new name at its first edit, and is still the text being typed in.
    const isOtherFile = file.name !== previous.fileName && textDiffers;
    if (isOtherWork || isOtherFile) {
      leftStates.set(previous.key, view.state);
      const fresh = () =>
        newState(file.text, {
          ...options,
          nameOfFile: () => lastRender.current.fileName,
          onEdit: (text) => lastRender.current.onEdit(text),
        });
      showState(view, leftStates.get(key) ?? fresh());
    }
    if (view.state.doc.toString() !== file.text) updateText(view, file.text);
  });

  useLayoutEffect(() => {
    const view = viewRef.current;
    if (view && problems) underline(view, file.name, problems);
  }, [problems, file.name]);

  useLayoutEffect(() => {
    const view = viewRef.current;
    if (view && place && baseName(place.file) === file.name) {
      select(view, place);
    }
  }, [place]);

  return <div class="editor" ref={parent} />;
}
