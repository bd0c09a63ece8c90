import { countWhile } from "../sorted.js";
import { Track } from "../replays/track.js";
import { setResult } from "./result.js";
import { watchDuel } from "./verifier.js";

/** @import { LogEvent } from "../replays/log.js" */
/** @import { Locking } from "../replays/rejections.js" */
/** @import { DuelRejection } from "./rejections.js" */
/** @import { SeatTurn } from "./seat.js" */
/** @import { DuelSet } from "./set.js" */
/** @import { DuelReplay } from "./verifier.js" */

/** A match to look at, at any time and in any order. Of a rejected one it has the legal part. */
export class DuelPlayback {
  /** @param {DuelReplay} replay */
  constructor(replay) {
    /** @type {{states: DuelSet[], turns: SeatTurn[][]}[]} */
    const seen = [];
    this.outcome = watchDuel(replay, {
      onSet: (start) => seen.push({ states: [start], turns: [[], []] }),
      onTurn: (seat, turn, after) => {
        const { states, turns } = seen[seen.length - 1];
        states.push(after);
        turns[seat].push(turn);
      },
    });
    const rejection = this.outcome.valid ? null : this.outcome.rejection;
    this.sets = seen.map(
      ({ states, turns }, index) =>
        new SetPlayback(states, turns, rejection?.set === index + 1 ? rejection : null),
    );
  }
}

export class SetPlayback {
  #states;

  /**
   * @param {DuelSet[]} states At the start, and after each lock.
   * @param {SeatTurn[][]} turns By seat.
   * @param {DuelRejection | null} rejection If it is in this set.
   */
  constructor(states, turns, rejection) {
    this.#states = states;
    const last = states[states.length - 1];
    /** Null if the logs fail before a board is full. */
    this.result = last.isOver ? setResult(last) : null;
    /** Each seat's turns, and its board at any time. */
    this.seats = states[0].seats.map((start, seat) => {
      const illegal = rejection?.seat === seat && "logged" in rejection ? [rejection.logged] : [];
      const events = [...turns[seat].map((turn) => [lockEvent(turn)]), illegal.map(lockEvent)];
      return new Track(start, "placement", turns[seat], events);
    });
  }

  /**
   * The candy on its way to a seat.
   * @param {number} seat
   * @param {number} nowMs
   */
  candyAt(seat, nowMs) {
    const count = countWhile(this.#states, (state) => state.playMs <= nowMs);
    const receiver = this.#states[Math.max(0, count - 1)].seats[seat];
    const arrived = receiver.candyArrived(nowMs);
    return { arrived, inFlight: receiver.candyOnItsWay - arrived };
  }
}

/** @type {(locking: Locking) => LogEvent} */
const lockEvent = ({ atMs, placement }) => ({ type: "lock", atMs, placement });
