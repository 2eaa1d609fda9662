// Where this tab is on the page, which a reload keeps.

import { ofThisTab } from "./work/habits.ts";

export type ViewName = "Odds" | "Play" | "Rulebook" | "Dice" | "Guide";

export const currentView = ofThisTab<ViewName>("view", "Odds");

/** The name of the character whose sheet is on show. */
export const pickedCharacter = ofThisTab("character", "");
