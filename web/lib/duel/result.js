// What a match comes to. The server's `DuelVerdict.result` has the same shape.

import { SEATS } from "./house-rules.js";
import { ladderPoints } from "./ladder.js";

/** @import { DuelSet } from "./set.js" */
/** @import { DuelReplay } from "./verifier.js" */

/** @typedef {ReturnType<typeof setResult>} SetResult */
/** @typedef {ReturnType<typeof duelResult>} DuelResult */

/** @type {(sets: {winner: number | null}[]) => number[]} By seat. */
export const setsWon = (sets) =>
  SEATS.map((seat) => sets.filter((set) => set.winner === seat).length);

/** @param {DuelSet} set */
export function setResult({ winner, playMs, seats }) {
  const sides = seats.map(({ score, pairs, tally, candyTotals, board }) => ({
    score,
    pairs,
    ...tally,
    ...candyTotals,
    board: board.rows(),
  }));
  return { winner, playMs, seats: sides };
}

/**
 * @param {DuelReplay} replay
 * @param {DuelSet[]} sets
 * @param {number} winner
 */
export function duelResult({ ruleset, seats: contestants }, sets, winner) {
  const seats = setsWon(sets).map((won, seat) => {
    const longestChain = Math.max(...sets.map((set) => set.seats[seat].tally.chains.length));
    const feats = { setsWon: won, longestChain };
    const against = contestants[1 - seat].computer;
    const points = ladderPoints(ruleset, { ...feats, hasWon: seat === winner }, against);
    return { ...feats, ladderPoints: contestants[seat].computer ? null : points };
  });
  return { winner, seats, sets: sets.map(setResult) };
}
