// The scenario played once, step by step, with its choices made as they are in the odds.

import { clsx } from "clsx";
import { useState } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import { JobRunner } from "../engine/runner.ts";
import type { Odds } from "../engine/solving.ts";
import { useJob } from "../engine/use-job.ts";
import { FoldedCard } from "../folded-card.tsx";
import { Steps, hasNamelessAmongSeveral } from "../play/steps.tsx";
import { Words } from "../words.tsx";
import { goalOf } from "../work/project.ts";
import { describeStrategy, useTaskOf } from "./strategy.ts";

const runner = new JobRunner();

export function PlaythroughCard({
  odds,
  mustOpen,
}: {
  odds: Odds | undefined;
  mustOpen: boolean;
}) {
  return (
    <FoldedCard title="One way that it can go" mustOpen={mustOpen}>
      <SeededPlaythrough odds={odds} />
    </FoldedCard>
  );
}

function SeededPlaythrough({ odds }: { odds: Odds | undefined }) {
  const [seed, setSeed] = useState(1);
  const asked = useTaskOf(odds);
  const { result, isBusy } = useJob(runner, "run", asked, seed);
  if (!result) return <p class="faint">Playing…</p>;

  const problems = result.failure
    ? result.failure.problems
    : result.value.error?.problems;
  const manner =
    goalOf(asked.strategy) === undefined
      ? ""
      : `, ${describeStrategy(asked.strategy)}`;
  return (
    <div class={clsx(isBusy && "solving")} aria-busy={isBusy}>
      <p class="bar">
        <span class="faint">
          <Words text={`Seed ${seed}${manner}.`} />
          {!problems && " It played to the end, and any expectations held."}
        </span>
        <button onClick={() => setSeed(seed + 1)}>Roll again</button>
      </p>
      {problems && <Problems problems={problems} />}
      {result.value && (
        <Steps
          steps={result.value.steps}
          namesTheNameless={hasNamelessAmongSeveral(result.value.characters)}
        />
      )}
    </div>
  );
}
