import { useState } from "preact/hooks";

import { Texts } from "./edit/texts.tsx";
import { Masthead } from "./masthead.tsx";
import { Notices } from "./notice.tsx";
import { Odds, Ticker } from "./odds/odds.tsx";
import { Play } from "./play/play.tsx";
import { Rulebook } from "./rulebook.tsx";

const TABS = [
  { name: "Odds", Panel: Odds },
  { name: "Play", Panel: Play },
  { name: "Rulebook", Panel: Rulebook },
] as const;

function Views() {
  const [current, setCurrent] = useState(0);
  const { Panel } = TABS[current] ?? TABS[0];
  const step = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    const to = {
      ArrowLeft: current + TABS.length - 1,
      ArrowRight: current + 1,
      Home: 0,
      End: TABS.length - 1,
    }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    setCurrent(to % TABS.length);
    event.currentTarget.querySelectorAll("button")[to % TABS.length]?.focus();
  };
  return (
    <div class="views" id="views">
      <div role="tablist" aria-label="Views" onKeyDown={step}>
        {TABS.map(({ name }, at) => (
          <button
            role="tab"
            id={`tab-${at}`}
            aria-selected={at === current}
            tabindex={at === current ? 0 : -1}
            onClick={() => setCurrent(at)}
          >
            {name}
          </button>
        ))}
      </div>
      <div
        key={current}
        class="panel"
        role="tabpanel"
        aria-labelledby={`tab-${current}`}
      >
        <Panel />
      </div>
    </div>
  );
}

export function App() {
  const jump = (id: string) => () =>
    document.getElementById(id)?.scrollIntoView();
  return (
    <>
      <Masthead />
      <Notices />
      <main>
        <Views />
        <Texts />
      </main>
      <nav class="dock" aria-label="Parts of the page">
        <Ticker />
        <button onClick={jump("views")}>↑ Top</button>
        <button onClick={jump("texts")}>↓ Edit</button>
      </nav>
    </>
  );
}
