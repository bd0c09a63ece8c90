// Each rejection as plain facts, for a page to translate, and in the server's English sentence.

/** @import { Placement } from "../engine/pieces.js" */
/** @import { Foul, Playfield } from "../engine/playfield.js" */
/** @import { Damage, MalformedLog } from "./log.js" */

/** @typedef {{atMs: number, placement: Placement}} Locking */

/**
 * `pair` counts from 1. `replayed` is null if the keys leave the pair in play.
 * @typedef {{message: string} & (
 *   | {reason: "MALFORMED_LOG", pair: null, offset: number, damage: Damage}
 *   | {reason: Foul, pair: number, logged: Locking, appearsAtMs: number, deadlineMs: number}
 *   | {reason: "INPUT_MISMATCH", pair: number, logged: Locking, replayed: Locking | null}
 *   | {reason: "SCORE_MISMATCH", pair: null, claimedScore: number, score: number}
 * )} Rejection
 */

const PARTNER = ["above", "to the right", "below", "to the left"];

/** @type {(error: MalformedLog) => Rejection} */
export function malformedLog({ offset, damage, message }) {
  return { reason: "MALFORMED_LOG", pair: null, offset, damage, message };
}

/** @type {(reason: Foul, game: Playfield, logged: Locking) => Rejection} */
export function foul(reason, { pairs, appearsAtMs, deadlineMs }, logged) {
  const pair = pairs + 1;
  const fault = {
    MOVE_AFTER_END: `was played, but the run had ended with pair ${pairs}`,
    TOO_EARLY: `locked at ${logged.atMs} ms, but it did not appear until ${appearsAtMs} ms`,
    TOO_LATE: `locked at ${logged.atMs} ms, but its time was up at ${deadlineMs} ms`,
    UNREACHABLE: `cannot get to ${place(logged)}: a wall or a full column is in the way`,
  }[reason];
  return { reason, pair, logged, appearsAtMs, deadlineMs, message: `Pair ${pair} ${fault}.` };
}

/** @type {(pair: number, logged: Locking, replayed: Locking | null) => Rejection} */
export function inputMismatch(pair, logged, replayed) {
  const outcome = replayed ? `lock it ${timeAndPlace(replayed)}` : "leave it still in play";
  const message = `The log says that pair ${pair} locked ${timeAndPlace(logged)}, but its keys ${outcome}.`;
  return { reason: "INPUT_MISMATCH", pair, logged, replayed, message };
}

/** @type {(claimedScore: number, score: number) => Rejection} */
export function scoreMismatch(claimedScore, score) {
  const message = `The claimed score is ${claimedScore}, but the moves score ${score}.`;
  return { reason: "SCORE_MISMATCH", pair: null, claimedScore, score, message };
}

/** @param {Locking} locking */
function place({ placement }) {
  return `column ${placement.column} (partner ${PARTNER[placement.rotation]})`;
}

/** @param {Locking} locking */
function timeAndPlace(locking) {
  return `at ${locking.atMs} ms in ${place(locking)}`;
}
