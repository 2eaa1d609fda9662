// What has happened in the game, latest turn first.

import { Paged } from "../paged.tsx";
import type { Progress } from "../work/project.ts";
import { StepLines, moveAmongSteps } from "./steps.tsx";

export function Log({
  progress,
  namesTheNameless,
}: {
  progress: Progress;
  namesTheNameless: boolean;
}) {
  const { turns, isShortened } = progress;
  const isEmpty = turns.length === 0;
  return (
    <section class="log card" aria-labelledby="log">
      <h3 id="log">What happened, latest first</h3>
      {isEmpty && (
        <p class="faint">
          Nothing yet. Each line here will lead to the rule behind it.
        </p>
      )}
      <div
        role="log"
        tabindex={isEmpty ? undefined : 0}
        aria-labelledby="log"
        onKeyDown={moveAmongSteps}
      >
        <Paged items={turns.toReversed()} pageSize={20}>
          {(turn, index) => (
            <div class="steps" key={turns.length - index}>
              <StepLines
                steps={turn.steps}
                namesTheNameless={namesTheNameless}
              />
            </div>
          )}
        </Paged>
        {isShortened && (
          <p class="faint">
            Earlier turns are no longer kept, and cannot be undone.
          </p>
        )}
      </div>
    </section>
  );
}
