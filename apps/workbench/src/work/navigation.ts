// Opens what the address leads to: the work or the dice in a link, or else whatever was open last.

import { batch } from "@preact/signals";

import { diceText } from "../dice/state.ts";
import { errorMessage } from "../format.ts";
import { showError, showNotice } from "../notices.tsx";
import { currentView } from "../place.ts";
import { diceInFragment, fromFragment } from "./link.ts";
import {
  LINK_ID,
  lastOpenedId,
  link,
  openById,
  opened,
  ownProjects,
} from "./open-work.ts";
import { newProject } from "./project.ts";
import { hasUnstored } from "./storage.ts";

export async function startNavigation(): Promise<void> {
  await followAddress();
  addEventListener("hashchange", () => void followAddress());
  addEventListener("beforeunload", (event) => {
    if (hasUnstored.value) event.preventDefault();
  });
}

async function followAddress(): Promise<void> {
  const fragment = location.hash;
  try {
    const dice = diceInFragment(fragment);
    if (dice !== undefined) openDice(dice);
    else if (fragment) await openLink(fragment);
    else if (opened.value.origin === "link") openById(lastOpenedId.value);
  } catch (thrown) {
    showError(errorMessage(thrown));
  }
}

function openDice(text: string): void {
  diceText.value = text;
  currentView.value = "Dice";
  // The tab now keeps them, and a reload must not undo what is typed next.
  history.replaceState(null, "", location.pathname + location.search);
  if (opened.value.origin === "link") openById(lastOpenedId.value);
}

async function openLink(fragment: string): Promise<void> {
  const task = await fromFragment(fragment);
  const project = newProject(task.work.scenario.name, task);
  batch(() => {
    link.value = { fragment, project };
    openById(LINK_ID);
  });

  const owned = ownProjects.value;
  const copy = owned.find(
    ({ work }) => JSON.stringify(work) === JSON.stringify(task.work),
  );
  if (copy) {
    showNotice({
      text: `Opened afresh from a link. You have the same texts as “${copy.title}”, with any game that you played.`,
      action: { label: "Open mine", run: () => openById(copy.id) },
      holds: () => opened.value.origin === "link",
    });
    return;
  }
  const own = owned.find(({ id }) => id === lastOpenedId.value) ?? owned[0];
  showNotice({
    text: "Opened from a link. Your first change makes a copy of your own.",
    action: own && { label: "Back to my work", run: () => openById(own.id) },
    holds: () => opened.value.origin === "link",
  });
}
