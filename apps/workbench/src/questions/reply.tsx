// How the answer to a question is shown.

import { clsx } from "clsx";
import type { ComponentChildren } from "preact";

import { downloadText } from "../download.ts";
import { Problems } from "../edit/problems.tsx";
import type { Finding } from "../engine/questions.ts";
import type { JobState } from "../engine/use-job.ts";

/** A question may solve the scenario dozens of times. */
export const QUESTION_SECONDS = 60;

interface ReplyProps<T> {
  job: JobState<T>;
  children: (value: T) => ComponentChildren;
}

export function Reply<T>({
  job: { result, isBusy },
  children: draw,
}: ReplyProps<T>) {
  return (
    <div class="reply" aria-busy={isBusy}>
      {isBusy && (
        <p class={clsx("faint", result && "working")}>Working it out…</p>
      )}
      <div class={clsx(isBusy && "solving")}>
        {result?.failure ? (
          <Problems problems={result.failure.problems} />
        ) : (
          result && draw(result.value)
        )}
      </div>
    </div>
  );
}

/** harm's own chart and table. As an image, the chart can run and load nothing. */
export function Drawn({
  name,
  finding,
}: {
  name: string;
  finding: Finding<unknown>;
}) {
  return (
    <figure class="drawn">
      <div class="wide" tabindex={0}>
        <img
          alt="A chart of the figures that follow"
          src={`data:image/svg+xml,${encodeURIComponent(finding.svg)}`}
        />
      </div>
      <p class="faint sideways">The chart goes on to the right.</p>
      <details>
        <summary>Figures</summary>
        <pre class="wide" tabindex={0}>
          {finding.text}
        </pre>
      </details>
      <button
        class="quiet"
        onClick={() => downloadText(`${name}.svg`, finding.svg)}
      >
        ↓ SVG
      </button>
      <button
        class="quiet"
        onClick={() => downloadText(`${name}.html`, finding.html)}
      >
        ↓ A page to share
      </button>
    </figure>
  );
}
