// The Odds, Play and Rulebook tabs, with the keys that ARIA's tabs pattern asks for.

import { useState } from "preact/hooks";

import { Odds } from "./odds/odds.tsx";
import { Play } from "./play/play.tsx";
import { Rulebook } from "./rulebook.tsx";

const TABS = [
  { name: "Odds", Panel: Odds },
  { name: "Play", Panel: Play },
  { name: "Rulebook", Panel: Rulebook },
] as const;

export function Views() {
  const [current, setCurrent] = useState(0);
  const { Panel } = TABS[current] ?? TABS[0];

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const next = tabAfterKey(event.key, current);
    if (next === undefined) return;
    event.preventDefault();
    setCurrent(next);
    event.currentTarget.querySelectorAll("button")[next]?.focus();
  }

  return (
    <div class="views" id="views">
      <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {TABS.map(({ name }, index) => (
          <button
            role="tab"
            id={`tab-${index}`}
            aria-selected={index === current}
            tabindex={index === current ? 0 : -1}
            onClick={() => setCurrent(index)}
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

function tabAfterKey(key: string, current: number): number | undefined {
  const last = TABS.length - 1;
  switch (key) {
    case "ArrowLeft":
      return current === 0 ? last : current - 1;
    case "ArrowRight":
      return current === last ? 0 : current + 1;
    case "Home":
      return 0;
    case "End":
      return last;
    default:
      return undefined;
  }
}
