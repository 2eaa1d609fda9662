// Plays a few events, saves while a question is waiting, and answers it after resuming.

import { Game } from "harm-wasm";

/** @param {import("harm-wasm").Outcome} outcome */
function show(outcome) {
  switch (outcome.status) {
    case "done":
      for (const step of outcome.trace) console.log(step.text);
      break;
    case "refused":
      console.log(`refused: ${outcome.reason}`);
      break;
    case "asked":
      showQuestion(outcome.question);
      break;
  }
}

/** @param {import("harm-wasm").Question} question */
function showQuestion(question) {
  console.log(`asked: ${question.name}`);
  if (question.kind === "choice") {
    for (const option of question.options) console.log(`- ${option.value}`);
  }
}

const game = new Game({ ruleset: "keepers", seed: 7 });
const ada = game.addCharacter("Ada", { stress: 2 });

show(ada.apply("harm", { level: "standard", name: "Deep cut", area: "body" }));
show(ada.apply("tend", { name: "Deep cut" }));
show(ada.apply("harm", { level: "extreme", name: "Impaled", area: "body" }));

// This text is all that another process would need, tomorrow.
const save = game.save();

const resumed = new Game({ ruleset: "keepers", save });
for (const misfit of resumed.misfits()) console.error(misfit.message);
show(resumed.answer("resist"));
console.log(`harms: ${resumed.character("Ada").value("count(harms)")}`);
