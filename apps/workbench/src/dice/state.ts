// What is typed in the dice box.

import { ofThisTabOrTheLast } from "../work/habits.ts";

export const diceText = ofThisTabOrTheLast("dice", "2d6\n4d6kh3");
