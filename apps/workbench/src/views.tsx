// The views' tabs, with the keys that ARIA's tabs pattern asks for.

import { Dice } from "./dice/dice.tsx";
import { Odds } from "./odds/odds.tsx";
import { Guide } from "./pages/guide.tsx";
import { Rulebook } from "./pages/rulebook.tsx";
import { currentView } from "./place.ts";
import { Play } from "./play/play.tsx";

const TABS = [
  { name: "Odds", Panel: Odds },
  { name: "Play", Panel: Play },
  { name: "Rulebook", Panel: Rulebook },
  { name: "Dice", Panel: Dice },
  { name: "Guide", Panel: Guide },
] as const;

function setCurrent(index: number): void {
  currentView.value = TABS[index]?.name ?? "Odds";
}

export function Views() {
  const current = Math.max(
    0,
    TABS.findIndex(({ name }) => name === currentView.value),
  );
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
