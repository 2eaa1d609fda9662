// The whole page: the views on one side, and the texts on the other.

import { Texts } from "./edit/texts.tsx";
import { Masthead } from "./masthead.tsx";
import { Notices } from "./notices.tsx";
import { Ticker } from "./odds/ticker.tsx";
import { Views } from "./views.tsx";

export function App() {
  return (
    <>
      <Masthead />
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
      <Ticker />
      <button onClick={() => scrollToPart("views")}>↑ Top</button>
      <button onClick={() => scrollToPart("texts")}>↓ Edit</button>
    </nav>
  );
}

function scrollToPart(id: string): void {
  document.getElementById(id)?.scrollIntoView();
}
