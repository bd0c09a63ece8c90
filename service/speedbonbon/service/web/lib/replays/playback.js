import { ENTRY_ROW } from "../engine/board.js";
import { Verifier } from "./verifier.js";

/** @import { Game, Turn } from "../engine/game.js" */
/** @import { FallingPair } from "../engine/motion.js" */
/** @import { Placement } from "../engine/pieces.js" */
/** @import { LogEvent } from "./log.js" */
/** @import { Replay } from "./verifier.js" */

/**
 * @typedef {object} Moment What there is to draw at one game time. A `Recorder` is one too.
 * @property {number} nowMs
 * @property {Game} game After the last lock.
 * @property {Turn | null} lastTurn It plays out until `game.appearsAtMs`.
 * @property {FallingPair | null} falling Null between pairs and after the end. Its colours are `game.pair()`.
 */

/** A replay to look at, at any time and in any order. Of a rejected log it has the legal part. */
export class Playback {
  /** @type {Turn[]} Entry `i` is that of pair `i + 1`. */
  turns = [];
  /** @type {LogEvent[][]} Entry `i` has the keys, pauses and lock of pair `i + 1`. The last has what follows the last turn. */
  events = [[]];
  #start;

  /** @param {Replay} replay */
  constructor({ ruleset, mode, seed, log, claimedScore }) {
    const verifier = new Verifier(ruleset, mode, seed);
    this.#start = verifier.game;
    verifier.feed(log, (event, turn) => {
      this.events[this.turns.length].push(event);
      if (!turn) return;
      this.turns.push(turn);
      this.events.push([]);
    });
    this.kind = verifier.kind;
    this.outcome = verifier.finish(claimedScore);

    const { appearsAtMs, deadlineMs, ending } = verifier.game;
    const illegalLock = ending ? null : this.#lockAfter(verifier.game);
    /** When the last turn has played out, or the pair that failed is said to lock. */
    this.endMs = Math.min(Math.max(appearsAtMs, illegalLock?.atMs ?? 0), deadlineMs);
  }

  /**
   * @param {number} gameMs
   * @returns {Moment}
   */
  at(gameMs) {
    const nowMs = Math.min(Math.max(0, gameMs), this.endMs);
    const lastTurn = this.turns[this.#turnsUpTo(nowMs) - 1] ?? null;
    const game = lastTurn?.game ?? this.#start;
    const falling = nowMs >= game.appearsAtMs ? this.#fallingAt(game, nowMs) : null;
    return { nowMs, game, lastTurn, falling };
  }

  /** @param {number} nowMs */
  #turnsUpTo(nowMs) {
    let [least, most] = [0, this.turns.length];
    while (least < most) {
      const middle = (least + most) >> 1;
      if (this.turns[middle].atMs <= nowMs) least = middle + 1;
      else most = middle;
    }
    return least;
  }

  /** @param {Game} game */
  #lockAfter(game) {
    const last = this.events[game.pairs].at(-1);
    return last?.type === "lock" ? last : null;
  }

  /**
   * @param {Game} game
   * @param {number} nowMs
   */
  #fallingAt(game, nowMs) {
    const falling = game.fallingPair();
    const lock = this.#lockAfter(game);
    if (!falling || !lock) return null;
    if (this.kind === "input") {
      for (const event of this.events[game.pairs]) {
        if (event.type === "press" && event.atMs <= nowMs) falling.press(event.key, event.atMs);
      }
      falling.advance(nowMs);
    } else if (game.board.canReach(lock.placement)) {
      const share = (nowMs - game.appearsAtMs) / Math.max(1, lock.atMs - game.appearsAtMs);
      falling.position = straightDown(game, lock.placement, share);
    }
    return falling;
  }
}

/**
 * A placement log does not say how a pair moved, so it is shown sinking evenly to its place.
 * @param {Game} game
 * @param {Placement} placement
 * @param {number} share Of the way, from 0 to 1.
 */
function straightDown(game, placement, share) {
  const { pivot, partner } = game.board.landing(placement);
  const lowest = pivot.column === partner.column ? pivot.row : Math.max(pivot.row, partner.row);
  const highest = Math.max(ENTRY_ROW, lowest);
  return { ...placement, row: Math.round(highest - share * (highest - lowest)) };
}
