import "./styles/theme.css";
import "./styles/page.css";
import "./styles/texts.css";
import "./styles/odds.css";
import "./styles/play.css";
import "./styles/rulebook.css";

import { render } from "preact";

import { App } from "./app.tsx";
import { startChecking } from "./edit/checking.ts";
import { Lane } from "./engine/lane.ts";
import { startSolving } from "./odds/solving.ts";
import { reason } from "./words.ts";
import { start } from "./work/desk.ts";

const [loading, app] = ["loading", "app"].map((id) =>
  document.getElementById(id),
) as [HTMLElement, HTMLElement];

try {
  const lane = new Lane(30);
  const bundled = await lane.run("bundled");
  if (!bundled?.value) throw new Error(bundled?.trouble.problems[0]?.message);
  await start(bundled.value);
  startChecking(lane);
  startSolving();
  render(<App />, app);
  loading.remove();
} catch (thrown) {
  loading.textContent = `The workbench could not start: ${reason(thrown)}`;
}
