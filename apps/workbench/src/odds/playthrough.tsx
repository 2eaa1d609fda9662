// The scenario played once, step by step.

import type { Playthrough } from "harm-wasm";
import { useEffect, useState } from "preact/hooks";

import { Problems } from "../edit/problems.tsx";
import { Lane, type Result } from "../engine/lane.ts";
import { Steps } from "../play/log.tsx";
import { work } from "../work/desk.ts";

const lane = new Lane(8);

export function OneWay() {
  const [seed, setSeed] = useState(1);
  const [result, setResult] = useState<Result<Playthrough>>(undefined);
  const now = work.value;
  useEffect(
    () =>
      void lane
        .run("run", now, seed)
        .then((played) => played && setResult(played)),
    [now, seed],
  );
  if (!result) return <p class="faint">Playing…</p>;
  const problems = (result.trouble ?? result.value.error)?.problems;
  return (
    <>
      <p class="bar">
        <span class="faint">
          Seed {seed}.
          {problems ? "" : " It played to the end, and any expectations held."}
        </span>
        <button onClick={() => setSeed(seed + 1)}>Roll again</button>
      </p>
      {problems && <Problems problems={problems} />}
      {result.value && <Steps steps={result.value.steps} />}
    </>
  );
}
