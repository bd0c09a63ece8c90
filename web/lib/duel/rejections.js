// Each rejection of a match as plain facts, and in the server's English sentence.

import * as solo from "../replays/rejections.js";

/** @import { Foul } from "../engine/playfield.js" */
/** @import { Rejection } from "../replays/rejections.js" */
/** @import { DuelSet, SeatLock } from "./set.js" */

/**
 * @typedef {Rejection | {message: string} & (
 *   | {reason: "MALFORMED_LOG" | "MOVE_AFTER_END" | "UNFINISHED", pair: null}
 *   | {reason: "UNFINISHED", pair: number, deadlineMs: number}
 *   | {reason: "WINNER_MISMATCH", pair: number}
 * )} Cause
 */

/** @typedef {Cause & {set: number, seat: number | null}} DuelRejection Sets count from 1. */

/** @type {(set: number, seat: number | null, cause: Cause) => DuelRejection} */
export function at(set, seat, cause) {
  const place = seat === null ? `Set ${set}` : `Set ${set}, seat ${seat}`;
  return { ...cause, set, seat, message: `${place}: ${cause.message}` };
}

/** @type {Cause} */
export const WRONG_KIND_OF_LOG = {
  reason: "MALFORMED_LOG",
  pair: null,
  message: "A duel's log must be a placement log without a pause.",
};

/** @type {(reason: Foul, set: DuelSet, lock: SeatLock) => Cause} */
export function foul(reason, { seats, playMs }, { seat, atMs, placement }) {
  const cause = solo.foul(reason, seats[seat], { atMs, placement });
  if (reason !== "MOVE_AFTER_END") return cause;
  const message = `Pair ${cause.pair} locked at ${atMs} ms, but the set had ended at ${playMs} ms.`;
  return { ...cause, message };
}

/** @type {(set: DuelSet, due: SeatLock) => Cause} */
export function missingLock({ seats }, { seat, atMs }) {
  const pair = seats[seat].pairs + 1;
  const message = `The log ends before pair ${pair}, which had to lock by ${atMs} ms.`;
  return { reason: "UNFINISHED", pair, deadlineMs: atMs, message };
}

/** @type {(setsWon: number[], setsToWin: number) => Cause} */
export function missingSet(setsWon, setsToWin) {
  const message = `This set is missing: the match stands ${setsWon.join(":")}, and it takes ${setsToWin} to win.`;
  return { reason: "UNFINISHED", pair: null, message };
}

/** @type {(lastSet: number) => Cause} */
export function setAfterEnd(lastSet) {
  const message = `The match had ended with set ${lastSet}.`;
  return { reason: "MOVE_AFTER_END", pair: null, message };
}

/** @type {(pair: number) => Cause} */
export function winnerMismatch(pair) {
  const message = `This seat is claimed as the winner, but it lost the match with pair ${pair}.`;
  return { reason: "WINNER_MISMATCH", pair, message };
}
