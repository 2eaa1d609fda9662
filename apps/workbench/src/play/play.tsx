// The Play view: everyone at a glance, one character's sheet, what can be done to it, and the log.

import type { Step } from "harm-wasm";
import { useEffect } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import type { CharacterView, GameView } from "../engine/move.ts";
import { useInSight } from "../in-sight.ts";
import { pickedCharacter } from "../place.ts";
import { Words } from "../words.tsx";
import { openCount, task } from "../work/open-work.ts";
import { EventsCard } from "./events.tsx";
import {
  gameView,
  openingProblems,
  progress,
  refreshGame,
  setback,
  startWithOneCharacter,
} from "./game.ts";
import { JoiningCard } from "./joining.tsx";
import { Log } from "./log.tsx";
import { ScenarioLineCard, TimeCard } from "./other-moves.tsx";
import { QuestionCard } from "./question.tsx";
import { Roster } from "./roster.tsx";
import { CharacterSheet, SharedSheet } from "./sheet.tsx";
import { changedFields, hasNamelessAmongSeveral } from "./steps.tsx";
import { Toolbar } from "./toolbar.tsx";

export function Play() {
  const view = gameView.value;
  const { save } = progress.value;
  useEffect(refreshGame, [task.value, openCount.value]);
  // Another tab, or a new game, has changed what is stored.
  useEffect(() => {
    if (save !== gameView.peek()?.save) refreshGame();
  }, [save]);

  const character = view && characterToShow(view, pickedCharacter.value);
  const steps =
    view?.question?.trace ?? progress.value.turns.at(-1)?.steps ?? [];
  return (
    <div class="play">
      <Toolbar />
      {openingProblems.value.length > 0 && <NoGame />}
      {view && hasOtherCast(view) && (
        <p class="aside no-game">
          The scenario’s characters have changed since this game began. New game
          seats them as they now are.
        </p>
      )}
      {view && view.characters.length > 1 && (
        <Roster view={view} shown={character} steps={steps} />
      )}
      {view && <Sheets view={view} character={character} steps={steps} />}
      <Actions view={view} character={character} />
    </div>
  );
}

function hasOtherCast({ cast: now }: GameView): boolean {
  const { save, cast } = progress.value;
  return (
    save !== undefined &&
    cast !== undefined &&
    now !== undefined &&
    cast !== now
  );
}

function NoGame() {
  const isNew = progress.value.save === undefined;
  return (
    <div class="card no-game" role="alert">
      <p>
        {isNew
          ? "A game cannot start until this is mended."
          : "Your game is kept, and goes on once this is mended."}
      </p>
      <Problems problems={openingProblems.value} />
      {isNew && (
        <button onClick={startWithOneCharacter}>
          Start without the scenario’s characters
        </button>
      )}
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
  /** Those of the latest turn. */
  steps: Step[];
}

/** Whoever is asked a question is drawn as they would now stand. */
function Sheets({ view, character, steps }: SheetsProps) {
  const { outline, question, shared } = view;
  return (
    <div class="sheets">
      {character && (
        <CharacterSheet
          sheet={
            question && !question.shared ? question.sheet : character.sheet
          }
          outline={outline}
          changed={changedFields(steps, character.sheet)}
          canLeave={!question && view.characters.length > 1}
        />
      )}
      {shared && (
        <SharedSheet
          sheet={question?.shared ? question.sheet : shared}
          outline={outline}
          changed={changedFields(steps, "shared")}
        />
      )}
    </div>
  );
}

interface ActionsProps {
  view: GameView | undefined;
  character: CharacterView | undefined;
}

function Actions({ view, character }: ActionsProps) {
  const question = view?.question;
  const namesTheNameless = hasNamelessAmongSeveral(
    view?.characters.map(({ sheet }) => sheet) ?? [],
  );
  return (
    <div class="actions">
      {question && (
        <QuestionCard question={question} namesTheNameless={namesTheNameless} />
      )}
      {/* Hidden and not removed, so that its form keeps what was typed. */}
      <div hidden={Boolean(question)}>
        {view && character && <EventsCard view={view} character={character} />}
      </div>
      <Alerts misfits={view?.misfits ?? []} />
      <Log progress={progress.value} namesTheNameless={namesTheNameless} />
      {view && !question && (
        <>
          <TimeCard outline={view.outline} />
          <JoiningCard view={view} />
          <ScenarioLineCard />
        </>
      )}
    </div>
  );
}

function Alerts({ misfits }: Pick<GameView, "misfits">) {
  const { refusal, problems = misfits } = setback.value ?? {};
  const element = useInSight<HTMLDivElement>(setback.value);
  return (
    <div role="alert" ref={element}>
      {refusal && (
        <p class="aside">
          <strong>Refused: </strong>
          <Words text={refusal} />
        </p>
      )}
      {problems.length > 0 && <Problems problems={problems} />}
    </div>
  );
}
