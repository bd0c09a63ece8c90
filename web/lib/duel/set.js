// A set: two seats on one clock.

import { ENTRY_COLUMN } from "../engine/board.js";
import { seededSource } from "../engine/generators.js";
import { Rotation } from "../engine/pieces.js";
import { SEATS } from "./house-rules.js";
import { checkRuleset } from "../engine/ruleset.js";
import { Seat } from "./seat.js";

/** @import { Placement } from "../engine/pieces.js" */
/** @import { Ruleset } from "../engine/ruleset.js" */
/** @import { HouseRules } from "./house-rules.js" */

/** @typedef {{atMs: number, seat: number, placement: Placement}} SeatLock */

const STRAIGHT_DOWN = { column: ENTRY_COLUMN, rotation: Rotation.ABOVE };

/** @type {(one: SeatLock, other: SeatLock) => number} The order in which locks are taken. */
export const byTime = (one, other) => one.atMs - other.atMs || one.seat - other.seat;

/** Its locks must come in the order of `byTime`. Each gives a new set, and leaves this as it is. */
export class DuelSet {
  /** @param {Seat[]} seats */
  constructor(seats) {
    this.seats = seats;
  }

  /**
   * @param {Ruleset} ruleset
   * @param {HouseRules} houseRules
   * @param {Uint8Array} seed
   */
  static start(ruleset, { colours, ripeningPairs, heat }, seed) {
    checkRuleset(ruleset);
    const rules = { ...ruleset, colours, ripeningPairs };
    const heatMs = ruleset[`${heat}HeatMs`];
    return new DuelSet(SEATS.map((seat) => new Seat(rules, heatMs, seededSource(seed, seat))));
  }

  /** The time of the latest lock. */
  get playMs() {
    return Math.max(...this.seats.map((seat) => seat.lastLockMs));
  }

  /** If seat 0 has ended it, seat 1 can still lock in the same millisecond. */
  get isOver() {
    return this.seats.some((seat) => seat.ending);
  }

  /** Null while the set goes on, and if it counts for nobody. */
  get winner() {
    const standing = SEATS.filter((seat) => !this.seats[seat].ending);
    return standing.length === 1 ? standing[0] : null;
  }

  /**
   * The lock that the table must make itself, unless that seat locks before.
   * @returns {SeatLock | null}
   */
  get nextTimeOut() {
    const locks = this.seats.map(({ deadlineMs }, seat) => ({
      atMs: deadlineMs,
      seat,
      placement: STRAIGHT_DOWN,
    }));
    return locks.filter((lock) => !this.#isAfterEnd(lock)).sort(byTime)[0] ?? null;
  }

  /** @param {SeatLock} lock */
  foul(lock) {
    if (this.#isAfterEnd(lock)) return "MOVE_AFTER_END";
    return this.seats[lock.seat].foul(lock.placement, lock.atMs);
  }

  /** @param {SeatLock} lock One that is no foul. */
  after({ atMs, seat, placement }) {
    const turn = this.seats[seat].play(placement, atMs);
    const parcel = { pieces: turn.candySent, arrivesAtMs: turn.game.appearsAtMs };
    const seats = this.seats.map((each, number) =>
      number === seat ? turn.game : each.receiving(parcel),
    );
    return { set: new DuelSet(seats), turn };
  }

  /** @param {SeatLock} lock */
  #isAfterEnd({ atMs, seat }) {
    const [first, second] = this.seats;
    const sharesTheMillisecond = seat === 1 && atMs <= first.lastLockMs;
    return Boolean(second.ending || (first.ending && !sharesTheMillisecond));
  }
}
