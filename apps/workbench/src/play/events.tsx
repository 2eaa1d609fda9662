// Picks one of the ruleset's events, and applies it to a character.

import { clsx } from "clsx";
import type { Named, Sheet } from "harm-wasm";
import { useState } from "preact/hooks";

import type { CharacterView, GameView } from "../engine/move.ts";
import { asTitle, withSpaces } from "../format.ts";
import { Paged } from "../paged.tsx";
import { Words } from "../words.tsx";
import { Form } from "./form.tsx";
import { makeMove } from "./game.ts";
import { entryName } from "./list.tsx";
import { characterTitle } from "./sheet.tsx";

const MAX_SUGGESTIONS = 50;

interface Props {
  view: GameView;
  character: CharacterView;
}

export function EventsCard({
  view: { outline, characters },
  character,
}: Props) {
  const [pickedName, setPickedName] = useState("");
  const { sheet, legalEvents } = character;
  const event =
    outline.events.find(({ name }) => name === pickedName) ?? outline.events[0];
  if (!event) return <p class="card faint">This ruleset has no events yet.</p>;

  const apply = (values: Named) => {
    void makeMove({
      kind: "event",
      character: sheet.name,
      event: event.name,
      values,
    });
  };
  return (
    <section class="card" aria-label="Events">
      <h3>
        {characters.length > 1
          ? `${characterTitle(sheet)}: what happens?`
          : "What happens?"}
      </h3>
      <div class="chips">
        <Paged items={outline.events}>
          {({ name }) => (
            <EventChip
              name={name}
              isLegal={legalEvents.includes(name)}
              isPicked={name === event.name}
              onPick={setPickedName}
            />
          )}
        </Paged>
      </div>
      <p class="about">
        <Words text={event.about ?? ""} />
      </p>
      <Form
        key={event.name}
        label={asTitle(event.name)}
        parameters={event.parameters}
        suggestions={Object.fromEntries(
          event.parameters.map(({ name }) => [name, entryNames(sheet)]),
        )}
        onSubmit={apply}
      >
        <button class="primary">Apply {withSpaces(event.name)}</button>
      </Form>
    </section>
  );
}

interface ChipProps {
  name: string;
  isLegal: boolean;
  isPicked: boolean;
  onPick: (name: string) => void;
}

/** A barred event can still be picked and tried, to learn why the rules refuse it. */
function EventChip({ name, isLegal, isPicked, onPick }: ChipProps) {
  return (
    <button
      class={clsx(!isLegal && "barred")}
      aria-pressed={isPicked}
      onClick={() => onPick(name)}
    >
      {asTitle(name)}
      {!isLegal && <span class="unseen"> (not now)</span>}
    </button>
  );
}

/** Where an event wants text, it often wants the name of something on the sheet. */
function entryNames(sheet: Sheet): string[] {
  const names = sheet.lists.flatMap(({ entries }) => entries.map(entryName));
  return [...new Set(names)].slice(0, MAX_SUGGESTIONS);
}
