// The top of the Play view: who rolls, undo, and a new game.

import { change, opened } from "../work/open-work.ts";
import { gameView, progress, startNewGame, undo } from "./game.ts";

export function Toolbar() {
  const { rollsOwnDice } = opened.value;
  const canUndo =
    progress.value.turns.length > 0 || Boolean(gameView.value?.question);
  return (
    <div class="bar">
      <label class="tick">
        <input
          type="checkbox"
          role="switch"
          checked={rollsOwnDice}
          onChange={() => change({ rollsOwnDice: !rollsOwnDice })}
        />{" "}
        I roll my own dice
      </label>
      {/* One that was truly disabled would drop the keyboard as the last turn went. */}
      <button aria-disabled={!canUndo} onClick={undo}>
        Undo
      </button>
      <button onClick={startNewGame}>New game</button>
    </div>
  );
}
