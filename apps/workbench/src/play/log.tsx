// What has happened in the game, latest turn first.

import { Paged } from "../paged.tsx";
import type { Turn } from "./game.ts";
import { Steps } from "./steps.tsx";

export function Log({ turns }: { turns: Turn[] }) {
  const isEmpty = turns.length === 0;
  return (
    <section class="log card" aria-labelledby="log">
      <h3 id="log">What happened, latest first</h3>
      {isEmpty && (
        <p class="faint">
          Nothing yet. Each line here will lead to the rule behind it.
        </p>
      )}
      <div role="log" tabindex={isEmpty ? undefined : 0} aria-labelledby="log">
        <Paged items={turns.toReversed()} pageSize={20}>
          {(turn, index) => (
            <Steps key={turns.length - index} steps={turn.steps} />
          )}
        </Paged>
      </div>
    </section>
  );
}
