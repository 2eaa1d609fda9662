// Starts the workbench: loads the engine, opens some work, and draws the page.

import "./styles/theme.css";
import "./styles/elements.css";
import "./styles/page.css";
import "./styles/texts.css";
import "./styles/odds.css";
import "./styles/settings.css";
import "./styles/play.css";
import "./styles/sheet.css";
import "./styles/steps.css";
import "./styles/rulebook.css";
import "./styles/questions.css";
import "./styles/roster.css";

import { render } from "preact";

import { App } from "./app.tsx";
import { startChecking } from "./edit/checking.ts";
import { JobRunner } from "./engine/runner.ts";
import { errorMessage } from "./format.ts";
import { startSolving } from "./odds/solving.ts";
import { catchDroppedFocus, ignoreSecondClicks } from "./pointer-and-keys.ts";
import { startNavigation } from "./work/navigation.ts";
import { systems } from "./work/open-work.ts";

/** Longer than other jobs get, since the first must also wait for its worker to download. */
const CHECKING_TIME_LIMIT_SECONDS = 30;

function elementById(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element;
}

async function start(): Promise<void> {
  const runner = new JobRunner(CHECKING_TIME_LIMIT_SECONDS);
  const bundled = await runner.run("bundled");
  if (!bundled?.value) throw new Error(bundled?.failure.problems[0]?.message);
  systems.value = bundled.value;

  await startNavigation();
  startChecking(runner);
  startSolving();
  ignoreSecondClicks();
  catchDroppedFocus();
  render(<App />, elementById("app"));
}

const loadingMessage = elementById("loading");
try {
  await start();
  loadingMessage.remove();
} catch (thrown) {
  loadingMessage.textContent = `The workbench could not start: ${errorMessage(thrown)}`;
}
