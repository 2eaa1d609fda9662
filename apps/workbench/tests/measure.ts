// Times each example from a keystroke to the frame after its odds are drawn. It reports, and asserts no speed.

import { expect } from "@playwright/test";

import { editor, everyExample, menu, test, visit } from "./page.ts";

const EDITS = 11;

function armStopwatch(): { lap: Promise<number> } {
  const lap = new Promise<number>((done) => {
    const started = ({ timeStamp }: Event) => {
      const watch = new MutationObserver(() => {
        if (!document.querySelector(".summary [aria-busy=false]")) return;
        watch.disconnect();
        requestAnimationFrame(() =>
          setTimeout(() => done(performance.now() - timeStamp)),
        );
      });
      watch.observe(document.body, {
        subtree: true,
        attributeFilter: ["aria-busy"],
      });
    };
    addEventListener("keydown", started, { once: true, capture: true });
  });
  return { lap };
}

test("from an edit to redrawn odds", async ({ page }) => {
  test.setTimeout(0);
  await visit(page);
  const rows: Record<string, object> = {};
  for (const example of await everyExample(page)) {
    await menu(page).selectOption(example);
    await expect(
      page.getByText(/^Exact odds|measures nothing yet/),
    ).toBeVisible();
    if (await page.getByText("measures nothing yet").isVisible()) continue;
    const laps = [];
    for (let edit = 0; edit < EDITS; edit++) {
      // Nothing is cached, so a space costs what any edit does: a whole solve, and every chart redrawn.
      await editor(page, "Ruleset").press("ControlOrMeta+Home");
      const stopwatch = await page.evaluateHandle(armStopwatch);
      await page.keyboard.press("Space");
      laps.push(Math.round(await stopwatch.evaluate(({ lap }) => lap)));
    }
    laps.sort((a, b) => a - b);
    rows[example] = { "median ms": laps[EDITS >> 1], "worst ms": laps.at(-1) };
  }
  console.table(rows);
});
