// An editor's help, from harm: completion, hover, and going to a definition.

import {
  type CompletionContext,
  type CompletionResult,
  autocompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import {
  EditorView,
  type Tooltip,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
import type { Hover, Place } from "harm-wasm";

import { JobRunner } from "../engine/runner.ts";
import { Words, asElement } from "../words.tsx";
import { work } from "../work/open-work.ts";
import type { TextFile } from "../work/work.ts";
import { canReveal, reveal } from "./showing.ts";

const WORD = /^[\p{L}\p{N}_]*$/u;
/** Without Ctrl+Space, words are offered after a letter, a `.` or an `=`. */
const INVITING = /[\p{L}_][\p{L}\p{N}_]*$|[.=]$/u;
/** CodeMirror ranks by how well a word matches, and then by a boost of up to this. */
const MAX_BOOST = 99;

const runner = new JobRunner();

/** `nameOfFile` is asked each time, since a file may be renamed while it is in the editor. */
export function editorsHelp(nameOfFile: () => string): Extension {
  const fileIn = (state: EditorState) => ({
    name: nameOfFile(),
    text: state.doc.toString(),
  });

  function goToDefinition(view: EditorView, cursor: number): boolean {
    void showDefinition(fileIn(view.state), cursor);
    return true;
  }

  return [
    autocompletion({
      override: [(context) => complete(fileIn(context.state), context)],
      icons: false,
    }),
    hoverTooltip((view, cursor) => describe(fileIn(view.state), cursor)),
    keymap.of([
      {
        key: "F12",
        run: (view) => goToDefinition(view, view.state.selection.main.head),
      },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const cursor = view.posAtCoords(event);
        const isAsking = event.ctrlKey || event.metaKey;
        return isAsking && cursor !== null && goToDefinition(view, cursor);
      },
    }),
  ];
}

async function complete(
  file: TextFile,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(INVITING)) return null;
  const found = (await runner.run("completions", work.value, file, context.pos))
    ?.value;
  if (!found) return null;
  return {
    from: found.at.utf16[0],
    validFor: WORD,
    options: found.items.map(({ name, text, detail, about }, rank) => ({
      label: name,
      apply: text,
      detail,
      info: about ? () => asElement(<Words text={about} />) : undefined,
      boost: Math.max(-MAX_BOOST, MAX_BOOST - rank),
    })),
  };
}

async function describe(
  file: TextFile,
  cursor: number,
): Promise<Tooltip | null> {
  const hover = (await runner.run("hover", work.value, file, cursor))?.value;
  if (!hover) return null;
  const place = await definitionAt(file, cursor);

  const [pos, end] = hover.at.utf16;
  const card = (
    <HoverCard hover={hover} onGo={place && (() => reveal(place))} />
  );
  return { pos, end, create: () => ({ dom: asElement(card) }) };
}

function HoverCard({
  hover,
  onGo,
}: {
  hover: Hover;
  onGo: (() => void) | undefined;
}) {
  return (
    <div class="hover">
      <p>
        <code>{hover.name}</code>{" "}
        <span class="faint">
          <Words text={hover.detail} />
        </span>
      </p>
      {hover.about && (
        <p>
          <Words text={hover.about} />
        </p>
      )}
      {onGo && (
        <button class="link" onClick={onGo}>
          Go to its definition (F12)
        </button>
      )}
    </div>
  );
}

async function showDefinition(file: TextFile, cursor: number): Promise<void> {
  const place = await definitionAt(file, cursor);
  if (place) reveal(place);
}

/** The first that is in a file which the editors can show. */
async function definitionAt(
  file: TextFile,
  cursor: number,
): Promise<Place | undefined> {
  const result = await runner.run("definitions", work.value, file, cursor);
  return result?.value?.find(canReveal);
}
