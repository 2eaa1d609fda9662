// Takes what the player's own dice showed. Faces and a total have a box each, so no number is read as the other.

import type { Question, Value } from "harm-wasm";
import { useState } from "preact/hooks";

import { makeMove } from "./game.ts";

type Roll = Question & { kind: "roll" };

interface Typed {
  box: "faces" | "total";
  text: string;
}

export function DiceForm({ roll }: { roll: Roll }) {
  // Typing in one box empties the other.
  const [typed, setTyped] = useState<Typed>({ box: "faces", text: "" });

  function submit(event: Event) {
    event.preventDefault();
    void makeMove({ kind: "answer", value: read(typed) });
  }

  const box = (name: Typed["box"], label: string) => (
    <label class="input">
      {label}
      <input
        autocomplete="off"
        required={typed.box === name}
        value={typed.box === name ? typed.text : ""}
        onInput={(event) =>
          setTyped({ box: name, text: event.currentTarget.value })
        }
      />
    </label>
  );

  return (
    <form class="form" aria-label="Your dice" onSubmit={submit}>
      {box("faces", "Faces that the dice show")}
      {!roll.faces_only && box("total", totalLabel(roll))}
      <button class="primary">Answer</button>
      <button type="button" onClick={() => void makeMove({ kind: "roll" })}>
        Roll for me
      </button>
    </form>
  );
}

function totalLabel({ success_on, dice }: Roll): string {
  return success_on === null
    ? `Or the total of ${dice}`
    : `Or how many show ${success_on} or more`;
}

function read({ box, text }: Typed): Value {
  const words = text
    .replace(/[−–]/g, "-")
    .split(/[\s,+]+/)
    .filter(Boolean);
  const numbers = words.map(Number);
  // Anything else goes as it was typed, for the rules to say what is wrong with it.
  if (!numbers.every(Number.isSafeInteger)) return text;
  if (box === "faces") return numbers;
  return numbers.length === 1 ? Number(words[0]) : text;
}
