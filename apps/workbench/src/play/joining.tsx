// A character joins the game, on a side or on none.

import type { Named, Parameter } from "harm-wasm";

import type { GameView } from "../engine/move.ts";
import { pickedCharacter } from "../place.ts";
import { Form } from "./form.tsx";
import { makeMove } from "./game.ts";
import { optionalParameter, requiredParameter } from "./parameters.ts";

// These share a form with the stats. No stat's name can be one of them: it would be folded, or have no spaces.
const NAME = "Called";
const SIDE = "On the side";
const IS_GMS = "A new side is the GM’s";

export function JoiningCard({
  view: { outline, characters },
}: {
  view: GameView;
}) {
  const stats = outline.fields
    .filter((field) => field.is_stat && !field.shared)
    .map(({ name, kind, about }): Parameter => ({
      ...optionalParameter(name, kind),
      about,
    }));
  const sides = new Set(characters.flatMap(({ sheet }) => sheet.side ?? []));
  const parameters = [
    requiredParameter(NAME, "text"),
    optionalParameter(SIDE, { type: "text" }),
    { ...optionalParameter(IS_GMS, { type: "flag" }), default: "false" },
    ...stats,
  ];
  return (
    <details class="card">
      <summary>Add a character</summary>
      <Form
        label="New character"
        parameters={parameters}
        suggestions={{ [SIDE]: [...sides] }}
        onSubmit={(values) => void join(values)}
      >
        <button>Add</button>
      </Form>
    </details>
  );
}

async function join({
  [NAME]: typedName,
  [SIDE]: typedSide,
  [IS_GMS]: isGms,
  ...values
}: Named) {
  const name = String(typedName).trim();
  const sideName = String(typedSide ?? "").trim();
  const side = sideName ? { name: sideName, isGms: isGms === true } : undefined;
  const hasJoined = await makeMove({
    kind: "addCharacter",
    name,
    values,
    side,
  });
  if (hasJoined) pickedCharacter.value = name;
}
