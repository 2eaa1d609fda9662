// One message at a time, under the header.

import { signal } from "@preact/signals";

interface Notice {
  text: string;
  isError?: boolean;
  /** Text to select and copy. */
  copy?: string;
  action?: { label: string; run: () => void };
}

export const notice = signal<Notice | undefined>(undefined);

export function Notices() {
  const { text, isError, copy, action } = notice.value ?? {};
  return (
    <div aria-live="polite" class="notices">
      {text && (
        <div
          class={isError ? "notice error" : "notice"}
          role={isError ? "alert" : undefined}
        >
          <p>{text}</p>
          {copy && (
            <input
              readOnly
              aria-label="Link"
              value={copy}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
          {action && <button onClick={action.run}>{action.label}</button>}
          <button class="quiet" onClick={() => (notice.value = undefined)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
