// Opens what the address leads to: the work in a link, or else whatever was open last.

import { errorMessage } from "../format.ts";
import { showError, showNotice } from "../notices.tsx";
import { fromFragment } from "./link.ts";
import {
  LINK_ID,
  NOTHING_OPEN,
  lastOpenedId,
  open,
  openById,
  opened,
  ownWorks,
  reloadOwnWorks,
} from "./open-work.ts";

export async function startNavigation(): Promise<void> {
  await followAddress();
  addEventListener("hashchange", () => void followAddress());
  addEventListener("storage", reloadOwnWorks);
}

async function followAddress(): Promise<void> {
  if (!location.hash) {
    openById(lastOpenedId());
    return;
  }
  try {
    const work = await fromFragment(location.hash);
    open({ id: LINK_ID, title: `${work.scenario.name} (shared)`, work });
    announceLink();
  } catch (thrown) {
    if (opened.value === NOTHING_OPEN) openById(lastOpenedId());
    showError(errorMessage(thrown));
  }
}

function announceLink(): void {
  const lastId = lastOpenedId();
  const own =
    ownWorks.value.find(({ id }) => id === lastId) ?? ownWorks.value[0];
  if (own) {
    showNotice({
      text: "Opened from a link. Your own work is untouched, and an edit makes a copy of your own.",
      action: { label: "Back to my work", run: () => openById(own.id) },
    });
  } else {
    showNotice({
      text: "Opened from a link. An edit makes a copy of your own.",
    });
  }
}
