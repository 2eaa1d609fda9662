// The Rulebook view: the whole ruleset as a page, or its handout for players.

import { useRef } from "preact/hooks";

import { downloadText } from "../download.ts";
import { rulesetsInUse } from "../edit/checking.ts";
import { Problems } from "../edit/problems.tsx";
import { JobRunner } from "../engine/runner.ts";
import { useJob } from "../engine/use-job.ts";
import { ofThisTab } from "../work/habits.ts";
import { task } from "../work/open-work.ts";
import { clickedAddress, goToHeading, useHtml } from "./markdown.tsx";

const isForPlayers = ofThisTab("handout", false);
const rulebookRunner = new JobRunner();
const handoutRunner = new JobRunner();

export function Rulebook() {
  return isForPlayers.value ? <Handout /> : <WholeRulebook />;
}

function WholeRulebook() {
  const page = useRef<HTMLElement>(null);
  const { result } = useJob(rulebookRunner, "rulebook", task.value);
  const html = useHtml(result?.value, (address) => address.startsWith("#"));

  function onClick(event: MouseEvent) {
    const address = clickedAddress(event);
    if (address) goToHeading(page, address);
  }

  return (
    <>
      <Bar text={result?.value} extension="md" onPrint={() => print()} />
      {result?.failure && <Problems problems={result.failure.problems} />}
      {result?.value && html && (
        <article
          ref={page}
          class="rulebook card"
          onClick={onClick}
          dangerouslySetInnerHTML={{ __html: html }}
        />
      )}
    </>
  );
}

/** It is a whole page with a style of its own, made for paper. The frame lets it run nothing. */
function Handout() {
  const frame = useRef<HTMLIFrameElement>(null);
  const { result } = useJob(handoutRunner, "handout", task.value);

  function fitHeight() {
    const height = frame.current?.contentDocument?.documentElement.scrollHeight;
    if (frame.current && height) frame.current.style.height = `${height}px`;
  }

  return (
    <>
      <Bar
        text={result?.value}
        extension="html"
        onPrint={() => frame.current?.contentWindow?.print()}
      />
      {result?.failure && <Problems problems={result.failure.problems} />}
      {result?.value && (
        <iframe
          ref={frame}
          class="handout"
          title="The players’ handout"
          sandbox="allow-same-origin allow-modals"
          srcdoc={result.value}
          onLoad={fitHeight}
        />
      )}
    </>
  );
}

interface BarProps {
  text: string | undefined;
  extension: string;
  onPrint: () => void;
}

function Bar({ text, extension, onPrint }: BarProps) {
  const [ruleset] = rulesetsInUse.value;
  const stem = ruleset?.name.replace(/\.ron.*/i, "") ?? "rulebook";
  return (
    <div class="bar">
      <div class="chips" role="group" aria-label="Which page">
        <button
          aria-pressed={!isForPlayers.value}
          onClick={() => (isForPlayers.value = false)}
        >
          All the rules
        </button>
        <button
          aria-pressed={isForPlayers.value}
          onClick={() => (isForPlayers.value = true)}
        >
          Players’ handout
        </button>
      </div>
      <button
        disabled={!text}
        onClick={() => downloadText(`${stem}.${extension}`, text ?? "")}
      >
        Download .{extension}
      </button>
      <button class="primary" disabled={!text} onClick={onPrint}>
        Print
      </button>
    </div>
  );
}
