// Times each example from a keystroke to the frame after its odds are drawn. It asserts no speed.

import { type Page, expect } from "@playwright/test";

import { editor, exampleIds, openMenu, test, visit } from "./page.ts";

const EDITS = 11;

interface Timing {
  milliseconds: number;
  isExact: boolean;
}

/** Runs in the page. The promise is wrapped, or Playwright would wait for it before the keystroke. */
function armStopwatch(): { timing: Promise<Timing> } {
  function whenOddsAreDrawn(callback: () => void) {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(".summary [aria-busy=false]")) return;
      observer.disconnect();
      // A timer that is set just before a frame fires just after it.
      requestAnimationFrame(() => setTimeout(callback));
    });
    observer.observe(document.body, {
      subtree: true,
      attributeFilter: ["aria-busy"],
    });
  }

  const timing = new Promise<Timing>((resolve) => {
    function onKey({ timeStamp }: Event) {
      whenOddsAreDrawn(() =>
        resolve({
          milliseconds: performance.now() - timeStamp,
          isExact: !document.querySelector(".summary .sampled"),
        }),
      );
    }
    addEventListener("keydown", onKey, { once: true, capture: true });
  });
  return { timing };
}

/** Nothing is cached, so a space costs what any edit does: a whole solve, and every chart redrawn. */
async function timeOneEdit(page: Page): Promise<Timing> {
  await editor(page, "Ruleset").press("ControlOrMeta+Home");
  const stopwatch = await page.evaluateHandle(armStopwatch);
  await page.keyboard.press("Space");
  return stopwatch.evaluate(({ timing }) => timing);
}

test("from an edit to redrawn odds", async ({ page }) => {
  test.setTimeout(0);
  await visit(page);
  const rows: Record<string, object> = {};
  for (const example of await exampleIds(page)) {
    await openMenu(page).selectOption(example);
    await expect(page.getByText("No problems")).toBeVisible();

    const times = [];
    let exactAtOnce = 0;
    for (let edit = 0; edit < EDITS; edit++) {
      const { milliseconds, isExact } = await timeOneEdit(page);
      times.push(Math.round(milliseconds));
      if (isExact) exactAtOnce++;
    }
    times.sort((a, b) => a - b);
    rows[example] = {
      "median ms": times[Math.floor(EDITS / 2)],
      "worst ms": times.at(-1),
      "first answer": exactAtOnce === EDITS ? "exact" : "sampled",
    };
  }
  console.table(rows);
});
