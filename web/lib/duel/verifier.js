// The verdict on a match: every log is read first, and then the locks are taken in time order.

import { Decoder, MalformedLog } from "../replays/log.js";
import { malformedLog } from "../replays/rejections.js";
import * as rejections from "./rejections.js";
import { duelResult, setsWon } from "./result.js";
import { DuelSet, byTime } from "./set.js";

/** @import { Ruleset } from "../engine/ruleset.js" */
/** @import { HouseRules } from "./house-rules.js" */
/** @import { Level } from "./ladder.js" */
/** @import { Cause, DuelRejection } from "./rejections.js" */
/** @import { DuelResult } from "./result.js" */
/** @import { SeatTurn } from "./seat.js" */
/** @import { SeatLock } from "./set.js" */

/** @typedef {{playerId: string, computer: Level | null}} Contestant With neither, an unknown player. */

/**
 * @typedef {object} DuelReplay All that it takes to play a match again.
 * @property {Ruleset} ruleset
 * @property {HouseRules} houseRules
 * @property {Contestant[]} seats
 * @property {{seed: Uint8Array, logs: Uint8Array[]}[]} sets A placement log for each seat.
 * @property {number | null} [claimedWinner] Absent is not a claim of seat 0.
 */

/** @typedef {{valid: true, result: DuelResult} | {valid: false, rejection: DuelRejection}} DuelOutcome */

/**
 * @typedef {object} Watcher It sees the legal part, also of logs that are damaged further on.
 * @property {(start: DuelSet) => void} onSet
 * @property {(seat: number, turn: SeatTurn, after: DuelSet) => void} onTurn
 */

/**
 * Judges a match by the rules. Any logs get an outcome.
 * @param {DuelReplay} replay
 */
export function verifyDuel(replay) {
  return watchDuel(replay, null);
}

/**
 * @param {DuelReplay} replay
 * @param {Watcher | null} watcher
 * @returns {DuelOutcome}
 */
export function watchDuel(replay, watcher) {
  const sets = replay.sets.map(({ logs }) => logs.map(readLog));
  const [damage] = sets.flatMap((logs, index) =>
    logs.flatMap(({ fault }, seat) => (fault ? [rejections.at(index + 1, seat, fault)] : [])),
  );
  const locksBySet = sets
    .slice(0, damage?.set)
    .map((logs) => logs.flatMap((log) => log.locks).sort(byTime));
  const outcome = playMatch(replay, locksBySet, watcher);
  return damage ? { valid: false, rejection: damage } : outcome;
}

/**
 * The locks up to any damage, and what is wrong with the log.
 * @param {Uint8Array} log
 * @param {number} seat
 * @returns {{locks: SeatLock[], fault: Cause | null}}
 */
function readLog(log, seat) {
  const decoder = new Decoder();
  const locks = [];
  let hasOtherEvents = false;
  try {
    for (const event of decoder.feed(log)) {
      if (event.type === "lock") locks.push({ atMs: event.atMs, seat, placement: event.placement });
      else hasOtherEvents = true;
    }
    const isPlain = decoder.finish() === "placement" && !hasOtherEvents;
    return { locks, fault: isPlain ? null : rejections.WRONG_KIND_OF_LOG };
  } catch (error) {
    if (error instanceof MalformedLog) return { locks, fault: malformedLog(error) };
    throw error;
  }
}

/**
 * @param {DuelReplay} replay
 * @param {SeatLock[][]} locksBySet
 * @param {Watcher | null} watcher
 * @returns {DuelOutcome}
 */
function playMatch(replay, locksBySet, watcher) {
  const { ruleset, houseRules, claimedWinner = null } = replay;
  /** @type {DuelSet[]} */
  const played = [];
  /** @type {(...place: Parameters<typeof rejections.at>) => DuelOutcome} */
  const rejected = (...place) => ({ valid: false, rejection: rejections.at(...place) });

  let winner = -1;
  for (const [index, locks] of locksBySet.entries()) {
    if (winner >= 0) return rejected(index + 1, null, rejections.setAfterEnd(index));
    const start = DuelSet.start(ruleset, houseRules, replay.sets[index].seed);
    watcher?.onSet(start);
    const end = playSet(start, locks, watcher);
    if (!(end instanceof DuelSet)) return rejected(index + 1, end.seat, end.cause);
    played.push(end);
    winner = setsWon(played).indexOf(houseRules.setsToWin);
  }
  if (winner < 0) {
    const cause = rejections.missingSet(setsWon(played), houseRules.setsToWin);
    return rejected(played.length + 1, null, cause);
  }
  if (claimedWinner !== null && claimedWinner !== winner) {
    const { pairs } = played[played.length - 1].seats[claimedWinner];
    return rejected(played.length, claimedWinner, rejections.winnerMismatch(pairs));
  }
  return { valid: true, result: duelResult(replay, played, winner) };
}

/**
 * @param {DuelSet} set
 * @param {SeatLock[]} locks
 * @param {Watcher | null} watcher
 * @returns {DuelSet | {seat: number, cause: Cause}}
 */
function playSet(set, locks, watcher) {
  for (const [index, lock] of locks.entries()) {
    const due = set.nextTimeOut;
    if (due && byTime(due, lock) < 0 && !set.isOver) {
      const late = locks.slice(index).find((later) => later.seat === due.seat);
      const cause = late
        ? rejections.foul("TOO_LATE", set, late)
        : rejections.missingLock(set, due);
      return { seat: due.seat, cause };
    }
    const foul = set.foul(lock);
    if (foul) return { seat: lock.seat, cause: rejections.foul(foul, set, lock) };
    const after = set.after(lock);
    set = after.set;
    watcher?.onTurn(lock.seat, after.turn, set);
  }
  // A time-out in the set's last millisecond is missed only if it would have made a draw.
  const due = set.nextTimeOut;
  const isMissed = due && (!set.isOver || set.after(due).set.winner === null);
  return isMissed ? { seat: due.seat, cause: rejections.missingLock(set, due) } : set;
}
