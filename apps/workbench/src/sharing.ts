// Offers a link, and copies it if the browser allows.

import { showNotice } from "./notices.tsx";

/** `holds` says whether the link still has what the page shows. */
export async function offerLink(
  fragment: string,
  contents: string,
  holds: () => boolean,
): Promise<void> {
  const link = new URL(fragment, location.href).href;
  showNotice({ text: `This link carries ${contents}.`, link, holds });
  try {
    await navigator.clipboard.writeText(link);
    showNotice({ text: `Link copied. It carries ${contents}.`, link, holds });
  } catch {
    // The browser keeps its clipboard to itself. The link is on show, to be copied by hand.
  }
}
