// The top of the Play view: whose sheet is on show, who rolls, undo, and a new game.

import { Paged } from "../paged.tsx";
import {
  gameView,
  progress,
  rollsOwnDice,
  startNewGame,
  undo,
} from "./game.ts";
import { characterTitle } from "./sheet.tsx";

interface Props {
  shownName: string | undefined;
  onPick: (name: string) => void;
}

export function Toolbar({ shownName, onPick }: Props) {
  const canUndo =
    progress.value.turns.length > 0 || Boolean(gameView.value?.question);
  return (
    <div class="bar">
      <CharacterPicker shownName={shownName} onPick={onPick} />
      <label class="tick">
        <input
          type="checkbox"
          role="switch"
          checked={rollsOwnDice.value}
          onChange={switchWhoRolls}
        />{" "}
        I roll my own dice
      </label>
      <button disabled={!canUndo} onClick={undo}>
        Undo
      </button>
      <button onClick={startNewGame}>New game</button>
    </div>
  );
}

/** It is empty while there is nobody else to pick. */
function CharacterPicker({ shownName, onPick }: Props) {
  const characters = gameView.value?.characters ?? [];
  return (
    <div class="chips" role="group" aria-label="Characters">
      <Paged items={characters.length > 1 ? characters : []} pageSize={12}>
        {({ sheet }) => (
          <button
            aria-pressed={sheet.name === shownName}
            onClick={() => onPick(sheet.name)}
          >
            {characterTitle(sheet)}
          </button>
        )}
      </Paged>
    </div>
  );
}

function switchWhoRolls(): void {
  rollsOwnDice.value = !rollsOwnDice.value;
}
