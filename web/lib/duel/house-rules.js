// What a table chooses before a match.

import { NEVER } from "../engine/ruleset.js";

/**
 * @typedef {object} HouseRules
 * @property {number} setsToWin
 * @property {number} ripeningPairs 0 for never.
 * @property {number} colours
 * @property {"gentle" | "normal" | "hot"} heat How quickly it gets hot.
 * @property {number} stake In Taler. It is only recorded.
 */

export const SEATS = [0, 1];

/** @type {Readonly<HouseRules>} */
export const USUAL_HOUSE_RULES = Object.freeze({
  setsToWin: 1,
  ripeningPairs: 3,
  colours: 4,
  heat: "normal",
  stake: 0,
});

/** @type {Record<string, (string | number)[] | undefined>} The stake is free. */
export const CHOICES = {
  setsToWin: [1, 2, 3],
  ripeningPairs: [2, 3, 4, NEVER],
  colours: [4, 5],
  heat: ["gentle", "normal", "hot"],
};
