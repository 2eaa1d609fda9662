// The whole page: the views on one side, and the texts on the other.

import { Texts } from "./edit/texts.tsx";
import { verdict } from "./edit/verdict.ts";
import { formatCount } from "./format.ts";
import { Masthead } from "./masthead/masthead.tsx";
import { Warnings } from "./masthead/warnings.tsx";
import { Notices } from "./notices.tsx";
import { Ticker } from "./odds/ticker.tsx";
import { Views } from "./views.tsx";
import { Words } from "./words.tsx";

export function App() {
  return (
    <>
      <Masthead />
      <Warnings />
      <Notices />
      <main>
        <Views />
        <Texts />
      </main>
      <Dock />
    </>
  );
}

/** On a narrow screen the texts lie far below the views. This bar stays in sight, and joins them. */
function Dock() {
  return (
    <nav class="dock" aria-label="Parts of the page">
      <FirstProblem />
      <Ticker />
      <button onClick={() => scrollToPart("views")}>↑ Top</button>
      <button onClick={() => scrollToPart("texts")}>↓ Edit</button>
    </nav>
  );
}

function FirstProblem() {
  const problems = verdict.value.problems.filter(
    ({ severity }) => severity !== "warning",
  );
  const [first] = problems;
  if (!first) return null;
  return (
    <button class="first-problem" onClick={() => scrollToPart("problems")}>
      <b>{formatCount(problems.length, "problem")}:</b>{" "}
      <Words text={first.message} />
    </button>
  );
}

function scrollToPart(id: string): void {
  document.getElementById(id)?.scrollIntoView();
}
