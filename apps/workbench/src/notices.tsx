// One message at a time, under the masthead.

import { signal } from "@preact/signals";
import { clsx } from "clsx";

import { useInSight } from "./in-sight.ts";
import { Words } from "./words.tsx";

interface Notice {
  text: string;
  isError?: boolean;
  /** A link to select and copy. */
  link?: string;
  action?: { label: string; run: () => void } | undefined;
  /** It is on show only while this is true. */
  holds?: () => boolean;
}

const current = signal<Notice | undefined>(undefined);

export function showNotice(notice: Notice): void {
  current.value = notice;
}

export function showError(text: string): void {
  showNotice({ text, isError: true });
}

export function dismissNotice(): void {
  current.value = undefined;
}

/** The region is always there, so that a screen reader announces what comes into it. */
export function Notices() {
  const notice = current.value;
  return (
    <div aria-live="polite" class="notices">
      {notice && notice.holds?.() !== false && <Message notice={notice} />}
    </div>
  );
}

function Message({ notice }: { notice: Notice }) {
  const { text, isError, link, action } = notice;
  const element = useInSight<HTMLDivElement>(notice);
  return (
    <div
      ref={element}
      class={clsx("notice", isError && "error")}
      role={isError ? "alert" : undefined}
    >
      <p>
        <Words text={text} />
      </p>
      {link && (
        <input
          readOnly
          aria-label="Link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      {action && <button onClick={action.run}>{action.label}</button>}
      <button class="quiet" onClick={dismissNotice}>
        Dismiss
      </button>
    </div>
  );
}
