// The Play view: a character's sheet, what can be done to it, and the log.

import type { Step } from "harm-wasm";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import type { CharacterView, GameView } from "../engine/move.ts";
import { openCount, work } from "../work/open-work.ts";
import { EventsCard } from "./events.tsx";
import {
  gameProblems,
  gameView,
  progress,
  refreshGame,
  refusal,
} from "./game.ts";
import { Log } from "./log.tsx";
import {
  AddCharacterCard,
  ScenarioLineCard,
  TimeCard,
} from "./other-moves.tsx";
import { QuestionCard } from "./question.tsx";
import { CharacterSheet, SharedSheet } from "./sheet.tsx";
import { Toolbar } from "./toolbar.tsx";

export function Play() {
  const [pickedName, setPickedName] = useState("");
  useEffect(refreshGame, [work.value, openCount.value]);

  const view = gameView.value;
  const character = view && characterToShow(view, pickedName);
  return (
    <div class="play">
      <Toolbar shownName={character?.sheet.name} onPick={setPickedName} />
      {view && <Sheets view={view} character={character} />}
      <Actions
        view={view}
        character={character}
        onCharacterAdded={setPickedName}
      />
    </div>
  );
}

/** A question brings up the character whom it is about. */
function characterToShow(
  { characters, question }: GameView,
  pickedName: string,
): CharacterView | undefined {
  const name = question && !question.shared ? question.sheet.name : pickedName;
  return characters.find(({ sheet }) => sheet.name === name) ?? characters[0];
}

interface SheetsProps {
  view: GameView;
  character: CharacterView | undefined;
}

/** Whoever is asked a question is drawn as they would now stand. */
function Sheets({ view, character }: SheetsProps) {
  const { outline, question, shared } = view;
  const steps = question?.trace ?? progress.value.turns.at(-1)?.steps ?? [];
  const isOwn = (step: Step) =>
    !step.shared && (step.who ?? "") === character?.sheet.name;
  return (
    <div class="sheets">
      {character && (
        <CharacterSheet
          sheet={
            question && !question.shared ? question.sheet : character.sheet
          }
          outline={outline}
          changed={changedFields(steps.filter(isOwn))}
        />
      )}
      {shared && (
        <SharedSheet
          sheet={question?.shared ? question.sheet : shared}
          outline={outline}
          changed={changedFields(steps.filter((step) => step.shared))}
        />
      )}
    </div>
  );
}

function changedFields(steps: Step[]): Set<string> {
  const changes = steps.filter((step) => step.kind === "change");
  return new Set(changes.map(({ name }) => name));
}

interface ActionsProps {
  view: GameView | undefined;
  character: CharacterView | undefined;
  onCharacterAdded: (name: string) => void;
}

function Actions({ view, character, onCharacterAdded }: ActionsProps) {
  const column = useRef<HTMLDivElement>(null);
  const question = view?.question;
  const { turns } = progress.value;

  // The button that answered a question has gone, which would leave the keyboard at the page's top.
  useLayoutEffect(() => {
    const isFocusLost = document.activeElement === document.body;
    if (!question && turns.length > 0 && isFocusLost) {
      const applyButton =
        column.current?.querySelector<HTMLElement>(".primary");
      applyButton?.focus({ preventScroll: true });
    }
  }, [question]);

  return (
    <div class="actions" ref={column}>
      {question && <QuestionCard question={question} />}
      {/* Hidden and not removed, so that its form keeps what was typed. */}
      <div hidden={Boolean(question)}>
        {view && character && (
          <EventsCard outline={view.outline} character={character} />
        )}
      </div>
      <Alerts />
      <Log turns={turns} />
      {view && !question && (
        <>
          <TimeCard outline={view.outline} />
          <AddCharacterCard outline={view.outline} onAdded={onCharacterAdded} />
          <ScenarioLineCard />
        </>
      )}
    </div>
  );
}

function Alerts() {
  const problems = gameProblems.value;
  return (
    <div role="alert">
      {refusal.value && (
        <p class="aside">
          <strong>Refused: </strong>
          {refusal.value}
        </p>
      )}
      {problems.length > 0 && <Problems problems={problems} />}
    </div>
  );
}
