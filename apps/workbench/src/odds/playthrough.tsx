// The scenario played once, step by step. Nothing is played until the card is opened.

import type { Playthrough } from "harm-wasm";
import { useEffect, useState } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import { type JobResult, JobRunner } from "../engine/runner.ts";
import { Steps } from "../play/steps.tsx";
import { work } from "../work/open-work.ts";

const runner = new JobRunner();

export function PlaythroughCard({ mustOpen }: { mustOpen: boolean }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details
      class="card"
      open={mustOpen || isOpen}
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary>One way that it can go</summary>
      {isOpen && <SeededPlaythrough />}
    </details>
  );
}

function SeededPlaythrough() {
  const [seed, setSeed] = useState(1);
  const [played, setPlayed] = useState<JobResult<Playthrough> | undefined>(
    undefined,
  );
  const currentWork = work.value;

  useEffect(() => {
    void runner.run("run", currentWork, seed).then((result) => {
      if (result) setPlayed(result);
    });
  }, [currentWork, seed]);

  if (!played) return <p class="faint">Playing…</p>;
  const problems = played.failure
    ? played.failure.problems
    : played.value.error?.problems;
  return (
    <>
      <p class="bar">
        <span class="faint">
          Seed {seed}.
          {!problems && " It played to the end, and any expectations held."}
        </span>
        <button onClick={() => setSeed(seed + 1)}>Roll again</button>
      </p>
      {problems && <Problems problems={problems} />}
      {played.value && <Steps steps={played.value.steps} />}
    </>
  );
}
