// An editor for one text. It keeps CodeMirror, which has state of its own, in step with the page.

import { EditorView } from "@codemirror/view";
import type { Problem } from "harm-wasm";
import { useLayoutEffect, useRef } from "preact/hooks";

import { openCount } from "../work/open-work.ts";
import { type TextFile, baseName } from "../work/work.ts";
import {
  type EditorOptions,
  loadText,
  select,
  underline,
  updateText,
} from "./codemirror.ts";
import { revealedPlace } from "./showing.ts";

interface Props extends EditorOptions {
  file: TextFile;
  /** `undefined` while they are out of date, so that the old underlines move with the text. */
  problems: Problem[] | undefined;
}

export function Editor({ file, problems, onEdit, ...options }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const viewRef = useRef<EditorView | undefined>(undefined);
  const lastRender = useRef({ fileName: "", openCount: 0, onEdit });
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
      loadText(view, file.text, {
        ...options,
        onEdit: (text) => lastRender.current.onEdit(text),
      });
    } else if (textDiffers) {
      updateText(view, file.text);
    }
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
