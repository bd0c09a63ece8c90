// A solo run, turn by turn.

import { Board } from "./board.js";
import { resolve } from "./chain.js";
import { candyDropFrom, pairFrom, seededSource } from "./generators.js";
import { FallingPair, timeAllowedMs } from "./motion.js";
import { MODES, fallMs, pairLimit } from "./ruleset.js";
import { emptyTally, tallyAfter } from "./tally.js";

/** @import { Chain } from "./chain.js" */
/** @import { Source } from "./generators.js" */
/** @import { Pair, PieceAt, Placement } from "./pieces.js" */
/** @import { Mode, Ruleset } from "./ruleset.js" */

/** @typedef {keyof typeof FOULS} Foul */

/**
 * @typedef {object} Turn What one lock did, in the order in which it happened.
 * @property {Game} before
 * @property {number} atMs The time of the lock. Each step then takes `stepDelayMs`, and a candy drop `candyDelayMs`.
 * @property {Pair} pair
 * @property {Placement} placement
 * @property {PieceAt[]} placed The halves that were not lost, where they landed.
 * @property {PieceAt[]} ripened The candy that became bonbons.
 * @property {Chain} chain
 * @property {number} wave The candy that joined the pending count.
 * @property {number} points Those of the chain, and of an all clear.
 * @property {number} candyDropped How many pieces fell, lost ones too.
 * @property {PieceAt[]} candy Those that landed, on `chain.board`.
 * @property {Game} game What the turn left.
 */

const FOULS = {
  MOVE_AFTER_END: "the run has ended",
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

/** A run between two pairs. Playing a turn gives a new game and leaves this one as it is. */
export class Game {
  board = new Board();
  score = 0;
  /** How many have locked. */
  pairs = 0;
  pendingCandy = 0;
  candyDrops = 0;
  lastLockMs = 0;
  appearsAtMs = 0;
  tally = emptyTally();
  #source;

  /**
   * @param {Ruleset} ruleset
   * @param {Mode} mode
   * @param {Uint8Array | Source} seed Or, in a witnessed run, what has been dealt.
   */
  constructor(ruleset, mode, seed) {
    if (!MODES.includes(mode)) throw new RangeError(`a mode is one of ${MODES}, not ${mode}`);
    this.ruleset = ruleset;
    this.mode = mode;
    this.#source = "pairBlock" in seed ? seed : seededSource(seed);
    this.board = this.#source.firstBoard ?? this.board;
  }

  get pairLimit() {
    return pairLimit(this.ruleset, this.mode);
  }

  /** How the rules ended the run, or null while it can go on. */
  get ending() {
    if (this.pairs === this.pairLimit) return "completed";
    return this.board.entryIsOccupied ? "topped_out" : null;
  }

  get heat() {
    return 1 + Math.floor(this.pairs / this.ruleset.heatPairs);
  }

  get fallMs() {
    return fallMs(this.ruleset, this.mode, this.heat);
  }

  get deadlineMs() {
    return this.appearsAtMs + timeAllowedMs(this.ruleset, this.fallMs);
  }

  /** How many more pairs lock until the next wave, and its candy. */
  get nextWave() {
    const inPairs = this.ruleset.wavePairs - (this.pairs % this.ruleset.wavePairs);
    return { inPairs, candy: waveAfter(this.ruleset, this.pairs + inPairs) };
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
   * Locks the next pair.
   * @param {Placement} placement
   * @param {number} atMs
   * @returns {Turn}
   * @throws {IllegalLock}
   */
  play(placement, atMs) {
    const foul = this.foul(placement, atMs);
    if (foul) throw new IllegalLock(foul);
    const { ruleset } = this;
    const pair = pairFrom(this.#source.pairBlock(this.pairs), ruleset);

    const placed = this.board.withPair(pair, placement);
    const ripened = placed.board.ripened();
    const chain = resolve(ripened.board, ruleset);

    const wave = waveAfter(ruleset, this.pairs + 1);
    const points = chain.points + (chain.isAllClear ? ruleset.allClearPoints : 0);
    const pending = chain.isAllClear ? 0 : this.pendingCandy + wave;

    const candyDropped = chain.steps.length > 0 ? 0 : Math.min(ruleset.candyDropLimit, pending);
    const candy = chain.board.withPieces(this.#candyDrop(candyDropped));

    const game = Object.assign(new Game(ruleset, this.mode, this.#source), {
      board: candy.board,
      score: this.score + points,
      pairs: this.pairs + 1,
      pendingCandy: pending - candyDropped,
      candyDrops: this.candyDrops + Number(candyDropped > 0),
      lastLockMs: atMs,
      appearsAtMs: atMs + delayMs(ruleset, chain, candyDropped),
      tally: tallyAfter(this.tally, chain, ripened.ripe.length),
    });
    return {
      before: this,
      atMs,
      pair,
      placement,
      placed: placed.landed,
      ripened: ripened.ripe,
      chain,
      wave,
      points,
      candyDropped,
      candy: candy.landed,
      game,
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

/**
 * The candy that a pair adds to the pending count.
 * @param {Ruleset} ruleset
 * @param {number} pairNumber From 1.
 */
function waveAfter({ wavePairs, waveBaseCandy }, pairNumber) {
  return pairNumber % wavePairs === 0 ? pairNumber / wavePairs + waveBaseCandy : 0;
}
