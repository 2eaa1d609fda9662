// A button that opens a small form over the page. The browser gives the keyboard back to the button.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  /** For a screen reader, where several buttons have that label. */
  fullLabel?: string;
  title: string;
  /** The dialog's own button. It is `label` unless given. */
  verb?: string;
  /** If it gives a reason for refusing, the dialog stays open. With none, the dialog only shows something. */
  onSubmit?: (form: FormData) => string | undefined;
  children: ComponentChildren;
}

export function DialogButton(props: Props) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        class="quiet"
        aria-haspopup="dialog"
        aria-label={props.fullLabel}
        onClick={() => setIsOpen(true)}
      >
        {props.label}
      </button>
      {isOpen && <Dialog {...props} onClose={() => setIsOpen(false)} />}
    </>
  );
}

function Dialog({
  label,
  title,
  verb,
  onSubmit,
  onClose,
  children,
}: Props & { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [refusal, setRefusal] = useState<string | undefined>(undefined);
  const titleId = useId();

  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.select();
  }, []);

  function submit(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const reason = onSubmit?.(new FormData(event.currentTarget));
    setRefusal(reason);
    if (reason === undefined) dialog.current?.close();
  }

  return (
    <dialog
      ref={dialog}
      class="card"
      aria-labelledby={titleId}
      onClose={onClose}
    >
      <form onSubmit={submit}>
        <h2 id={titleId}>{title}</h2>
        {children}
        {refusal && (
          <p class="aside" role="alert">
            {refusal}
          </p>
        )}
        <p class="chips">
          {onSubmit && <button class="primary">{verb ?? label}</button>}
          <button type="button" onClick={() => dialog.current?.close()}>
            {onSubmit ? "Cancel" : "Close"}
          </button>
        </p>
      </form>
    </dialog>
  );
}
