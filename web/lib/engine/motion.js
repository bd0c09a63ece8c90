// A pair on its way down: the keys, the timer and the deadline.

import { COLUMNS, ENTRY_COLUMN, ENTRY_ROW, ROWS } from "./board.js";
import { PARTNER_OFFSETS, Rotation } from "./pieces.js";

/** @import { Board } from "./board.js" */
/** @import { Cell, Placement } from "./pieces.js" */
/** @import { Ruleset } from "./ruleset.js" */

/** @typedef {Cell & Placement} Position The pivot's cell, and the rotation. */

/** The inputs, numbered as in the move log. */
export const Key = Object.freeze({
  LEFT: 0,
  RIGHT: 1,
  TURN_RIGHT: 2,
  TURN_LEFT: 3,
  DOWN: 4,
  DROP: 5,
});

/** @type {Position} */
const ENTRY = Object.freeze({ column: ENTRY_COLUMN, row: ENTRY_ROW, rotation: Rotation.ABOVE });

/**
 * From a pair's appearing to its deadline: a fall through every row, and every rest.
 * @param {Ruleset} ruleset
 * @param {number} fallMs
 */
export function timeAllowedMs(ruleset, fallMs) {
  return ROWS * fallMs + (ruleset.restRestarts + 1) * ruleset.restMs;
}

/** One pair, from before it appears until it has locked. Time must never go backward. */
export class FallingPair {
  position = ENTRY;
  /** @type {number | null} */
  lockedAtMs = null;
  /** When the pair goes down a row or, if it rests, locks. */
  timerEndsMs = 0;
  #board;
  #restMs;

  /**
   * @param {Ruleset} ruleset
   * @param {Board} board
   * @param {{appearsAtMs: number, fallMs: number}} times
   */
  constructor(ruleset, board, { appearsAtMs, fallMs }) {
    this.#board = board;
    this.#restMs = ruleset.restMs;
    this.fallMs = fallMs;
    this.appearsAtMs = appearsAtMs;
    this.deadlineMs = appearsAtMs + timeAllowedMs(ruleset, fallMs);
    this.restartsLeft = ruleset.restRestarts;
    this.#setTimer(appearsAtMs);
  }

  /** @returns {Placement} */
  get placement() {
    return { column: this.position.column, rotation: this.position.rotation };
  }

  /** @returns {{pivot: Cell, partner: Cell}} Where the halves are. One may be above the board. */
  get cells() {
    const { column, row } = this.position;
    return { pivot: { column, row }, partner: partnerCell(this.position) };
  }

  /** Where the halves would come to lie if the pair locked now. */
  get landing() {
    return this.#board.landing(this.position);
  }

  get rests() {
    return !this.#fits(moved(this.position, 0, -1));
  }

  /**
   * Lets the timer and the deadline act, up to and including this millisecond.
   * @param {number} nowMs
   */
  advance(nowMs) {
    // Each pass locks the pair or lowers it, so the board's height bounds this loop.
    while (this.lockedAtMs === null) {
      const dueMs = Math.min(this.timerEndsMs, this.deadlineMs);
      if (dueMs > nowMs) return;
      if (dueMs === this.deadlineMs || this.rests) this.lockedAtMs = dueMs;
      else this.#goDown(dueMs);
    }
  }

  /**
   * Applies an input, after the timer. It does nothing unless the pair is in play.
   * @param {number} key A `Key`.
   * @param {number} nowMs
   */
  press(key, nowMs) {
    this.advance(nowMs);
    if (nowMs < this.appearsAtMs || this.lockedAtMs !== null) return;
    switch (key) {
      case Key.LEFT:
      case Key.RIGHT:
        return this.#shift(key === Key.LEFT ? -1 : 1, nowMs);
      case Key.TURN_RIGHT:
      case Key.TURN_LEFT:
        return this.#steerTo(this.#turned(key === Key.TURN_RIGHT ? 1 : 3), nowMs);
      case Key.DOWN:
        if (!this.rests) this.#goDown(nowMs);
        return this.advance(nowMs); // The timer may have been set to 0.
      case Key.DROP:
        this.lockedAtMs = nowMs;
    }
  }

  /** @param {number} nowMs */
  #goDown(nowMs) {
    this.position = moved(this.position, 0, -1);
    this.#setTimer(nowMs);
  }

  /** @param {number} nowMs */
  #setTimer(nowMs) {
    if (!this.rests) this.timerEndsMs = nowMs + this.fallMs;
    else this.timerEndsMs = nowMs + (this.restartsLeft > 0 ? this.#restMs : 0);
  }

  /**
   * @param {number} columns
   * @param {number} nowMs
   */
  #shift(columns, nowMs) {
    const shifted = moved(this.position, columns, 0);
    if (this.#fits(shifted)) this.#steerTo(shifted, nowMs);
  }

  /** @param {number} quartersClockwise */
  #turned(quartersClockwise) {
    const { rotation } = this.position;
    const staying = { ...this.position, rotation: (rotation + quartersClockwise) % 4 };
    if (this.#fits(staying)) return staying;
    const { columns, rows } = PARTNER_OFFSETS[staying.rotation];
    const givingWay = moved(staying, -columns, -rows);
    if (this.#fits(givingWay)) return givingWay;
    // The halves swap cells. That always fits, because they fill the same two.
    return { ...partnerCell(this.position), rotation: (rotation + 2) % 4 };
  }

  /**
   * @param {Position} position
   * @param {number} nowMs
   */
  #steerTo(position, nowMs) {
    this.position = position;
    if (!this.rests) {
      this.timerEndsMs = Math.min(this.timerEndsMs, nowMs + this.fallMs);
    } else if (this.restartsLeft > 0) {
      this.restartsLeft -= 1;
      this.timerEndsMs = nowMs + this.#restMs;
    }
  }

  /** @param {Position} position */
  #fits(position) {
    const halves = [position, partnerCell(position)];
    /** @param {Cell} cell */
    const isFree = ({ column, row }) =>
      column >= 0 && column < COLUMNS && row >= this.#board.height(column);
    return halves.every(isFree) && halves.some(({ row }) => row < ROWS);
  }
}

/** @type {(position: Position, columns: number, rows: number) => Position} */
const moved = ({ column, row, rotation }, columns, rows) => ({
  column: column + columns,
  row: row + rows,
  rotation,
});

/** @param {Position} position */
function partnerCell({ column, row, rotation }) {
  const { columns, rows } = PARTNER_OFFSETS[rotation];
  return { column: column + columns, row: row + rows };
}
