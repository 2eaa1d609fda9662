// A card that is only a heading until it is opened. Nothing in it is worked out before then.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  title: string;
  mustOpen?: boolean;
  children: ComponentChildren;
}

export function FoldedCard({ title, mustOpen = false, children }: Props) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <details
      class="card folded"
      aria-label={title}
      open={mustOpen || isOpen}
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary>{title}</summary>
      {isOpen && children}
    </details>
  );
}
