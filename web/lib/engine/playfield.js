// One player's board between two pairs: what a solo run and a seat in a duel have in common.

import { Board } from "./board.js";
import { resolve } from "./chain.js";
import { candyDropFrom, pairFrom } from "./generators.js";
import { FallingPair, timeAllowedMs } from "./motion.js";
import { fallMs } from "./ruleset.js";
import { emptyTally, tallyAfter } from "./tally.js";

/** @import { Chain } from "./chain.js" */
/** @import { Source } from "./generators.js" */
/** @import { Pair, PieceAt, Placement } from "./pieces.js" */
/** @import { Ruleset } from "./ruleset.js" */

/** @typedef {keyof typeof FOULS} Foul */

/**
 * @template {Playfield} [Field=Playfield]
 * @typedef {object} Move What one lock did, in the order in which it happened.
 * @property {Field} before
 * @property {number} atMs The time of the lock. Each step then takes `stepDelayMs`, and a candy drop `candyDelayMs`.
 * @property {Pair} pair
 * @property {Placement} placement
 * @property {PieceAt[]} placed The halves that were not lost, where they landed.
 * @property {PieceAt[]} ripened The candy that became bonbons.
 * @property {Chain} chain
 * @property {number} points Those of the chain, and in a solo run of an all clear.
 * @property {number} candyDropped How many pieces fell, lost ones too.
 * @property {PieceAt[]} candy Those that landed, on `chain.board`.
 * @property {Field} game What the turn left.
 */

const FOULS = {
  MOVE_AFTER_END: "the game has ended",
  TOO_EARLY: "the pair has not appeared yet",
  TOO_LATE: "the pair's deadline has passed",
  UNREACHABLE: "the placement is not reachable",
};

export class IllegalLock extends Error {
  /** @param {Foul} foul */
  constructor(foul) {
    super(FOULS[foul]);
    this.name = "IllegalLock";
    this.foul = foul;
  }
}

export class Playfield {
  board;
  score = 0;
  /** How many have locked. */
  pairs = 0;
  candyDrops = 0;
  lastLockMs = 0;
  appearsAtMs = 0;
  tally = emptyTally();
  #source;

  /**
   * @param {Ruleset} ruleset
   * @param {Source} source
   */
  constructor(ruleset, source) {
    this.ruleset = ruleset;
    this.#source = source;
    this.board = source.firstBoard ?? new Board();
  }

  /** @protected */
  get source() {
    return this.#source;
  }

  get pairLimit() {
    return Infinity;
  }

  /** How the rules ended the play on this board, or null while it can go on. */
  get ending() {
    if (this.pairs === this.pairLimit) return "completed";
    return this.board.entryIsOccupied ? "topped_out" : null;
  }

  get heat() {
    return 1 + Math.floor(this.pairs / this.ruleset.heatPairs);
  }

  get fallMs() {
    return fallMs(this.ruleset, "endless", this.heat);
  }

  get deadlineMs() {
    return this.appearsAtMs + timeAllowedMs(this.ruleset, this.fallMs);
  }

  /** The pair that locks next, or one after it. Null if it is past the limit, or not dealt yet. */
  pair(ahead = 0) {
    const index = this.pairs + ahead;
    if (index >= Math.min(this.pairLimit, this.#source.pairsDealt)) return null;
    return pairFrom(this.#source.pairBlock(index), this.ruleset);
  }

  /** What the player may see of the pairs after `pair()`. */
  get previews() {
    return Array.from({ length: this.ruleset.previewPairs }, (_, index) => this.pair(index + 1));
  }

  /** The next pair at the entry, ready to be steered, or null after the end. */
  fallingPair() {
    return this.ending ? null : new FallingPair(this.ruleset, this.board, this);
  }

  /**
   * Why the next pair cannot lock so, if it cannot.
   * @param {Placement} placement
   * @param {number} atMs
   * @returns {Foul | null}
   */
  foul(placement, atMs) {
    if (this.ending) return "MOVE_AFTER_END";
    if (atMs < this.appearsAtMs) return "TOO_EARLY";
    if (atMs > this.deadlineMs) return "TOO_LATE";
    return this.board.canReach(placement) ? null : "UNREACHABLE";
  }

  /**
   * Places, ripens, pops and drops candy: what happened, and the fields that this changes.
   * @protected
   * @param {Placement} placement
   * @param {number} atMs
   * @param {number} waitingCandy It falls unless there is a chain.
   * @throws {IllegalLock}
   */
  settle(placement, atMs, waitingCandy) {
    const foul = this.foul(placement, atMs);
    if (foul) throw new IllegalLock(foul);
    const { ruleset } = this;
    const pair = pairFrom(this.#source.pairBlock(this.pairs), ruleset);

    const placed = this.board.withPair(pair, placement);
    const { board, ripe: ripened } = placed.board.ripened();
    const chain = resolve(board, ruleset);

    const candyDropped = chain.steps.length ? 0 : Math.min(ruleset.candyDropLimit, waitingCandy);
    const { board: left, landed: candy } = chain.board.withPieces(this.#candyDrop(candyDropped));
    return {
      move: { atMs, pair, placement, placed: placed.landed, ripened, chain, candyDropped, candy },
      changes: {
        board: left,
        pairs: this.pairs + 1,
        candyDrops: this.candyDrops + Number(candyDropped > 0),
        lastLockMs: atMs,
        appearsAtMs: atMs + delayMs(ruleset, chain, candyDropped),
        tally: tallyAfter(this.tally, chain, ripened.length),
      },
    };
  }

  /** @param {number} count */
  #candyDrop(count) {
    if (count === 0) return [];
    return candyDropFrom(this.#source.candyBlock(this.candyDrops), count, this.ruleset);
  }
}

/**
 * The time from a lock until the next pair appears.
 * @param {Ruleset} ruleset
 * @param {Chain} chain
 * @param {number} candyDropped
 */
function delayMs(ruleset, chain, candyDropped) {
  return (
    ruleset.entryDelayMs +
    ruleset.stepDelayMs * chain.steps.length +
    (candyDropped > 0 ? ruleset.candyDelayMs : 0)
  );
}
