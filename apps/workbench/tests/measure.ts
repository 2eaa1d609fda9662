// Times each example from a keystroke to the frame after its odds are drawn. It asserts no speed.

import { type Page, expect } from "@playwright/test";

import { editor, exampleIds, openMenu, test, visit } from "./page.ts";

const EDITS = 11;

/** Runs in the page. The promise is wrapped, or Playwright would wait for it before the keystroke. */
function armStopwatch(): { milliseconds: Promise<number> } {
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

  const milliseconds = new Promise<number>((resolve) => {
    function onKey({ timeStamp }: Event) {
      whenOddsAreDrawn(() => resolve(performance.now() - timeStamp));
    }
    addEventListener("keydown", onKey, { once: true, capture: true });
  });
  return { milliseconds };
}

/** Nothing is cached, so a space costs what any edit does: a whole solve, and every chart redrawn. */
async function timeOneEdit(page: Page): Promise<number> {
  await editor(page, "Ruleset").press("ControlOrMeta+Home");
  const stopwatch = await page.evaluateHandle(armStopwatch);
  await page.keyboard.press("Space");
  return Math.round(
    await stopwatch.evaluate(({ milliseconds }) => milliseconds),
  );
}

test("from an edit to redrawn odds", async ({ page }) => {
  test.setTimeout(0);
  await visit(page);
  const rows: Record<string, object> = {};
  for (const example of await exampleIds(page)) {
    await openMenu(page).selectOption(example);
    const exact = page.getByText(/^Exact odds/);
    const notExact = page.getByText(/sampled from|measures nothing yet/);
    await expect(exact.or(notExact)).toBeVisible();
    if (!(await exact.isVisible())) continue;

    const times = [];
    for (let edit = 0; edit < EDITS; edit++) {
      times.push(await timeOneEdit(page));
    }
    times.sort((a, b) => a - b);
    rows[example] = {
      "median ms": times[Math.floor(EDITS / 2)],
      "worst ms": times.at(-1),
    };
  }
  console.table(rows);
});
