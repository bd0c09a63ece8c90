import { ENTRY_ROW } from "../engine/board.js";
import { countWhile } from "../sorted.js";

/** @import { Turn } from "../engine/game.js" */
/** @import { FallingPair } from "../engine/motion.js" */
/** @import { Placement } from "../engine/pieces.js" */
/** @import { Move, Playfield } from "../engine/playfield.js" */
/** @import { LogEvent, LogKind } from "./log.js" */

/**
 * @template {Move} [Played=Turn]
 * @typedef {object} Moment What there is to draw at one game time. A `Recorder` is one too.
 * @property {number} nowMs
 * @property {Played["game"]} game After the last lock.
 * @property {Played | null} lastTurn It plays out until `game.appearsAtMs`.
 * @property {FallingPair | null} falling Null between pairs and after the end. Its colours are `game.pair()`.
 */

/**
 * The turns on one board, to look at in any order.
 * @template {Move} Played
 */
export class Track {
  /**
   * @param {Played["game"]} start
   * @param {LogKind | null} kind
   * @param {Played[]} turns
   * @param {LogEvent[][]} events
   */
  constructor(start, kind, turns, events) {
    this.start = start;
    this.kind = kind;
    /** Entry `i` is that of pair `i + 1`. */
    this.turns = turns;
    /** Entry `i` has the keys, pauses and lock of pair `i + 1`. The last has what follows the last turn. */
    this.events = events;

    const { appearsAtMs, deadlineMs, ending } = turns.at(-1)?.game ?? start;
    const illegalLock = ending ? null : this.lockOf(turns.length);
    /** When the last turn has played out, or the pair that failed is said to lock. */
    this.endMs = Math.min(Math.max(appearsAtMs, illegalLock?.atMs ?? 0), deadlineMs);
  }

  /**
   * @param {number} gameMs
   * @returns {Moment<Played>}
   */
  at(gameMs) {
    const nowMs = Math.min(Math.max(0, gameMs), this.endMs);
    const lastTurn = this.turns[countWhile(this.turns, (turn) => turn.atMs <= nowMs) - 1] ?? null;
    const game = lastTurn?.game ?? this.start;
    const falling = nowMs >= game.appearsAtMs ? this.#fallingAt(game, nowMs) : null;
    return { nowMs, game, lastTurn, falling };
  }

  /**
   * What the log says of a pair's lock, legal or not.
   * @param {number} index From 0.
   */
  lockOf(index) {
    const last = this.events[index]?.at(-1);
    return last?.type === "lock" ? last : null;
  }

  /**
   * @param {Playfield} game
   * @param {number} nowMs
   */
  #fallingAt(game, nowMs) {
    const falling = game.fallingPair();
    const lock = this.lockOf(game.pairs);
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
 * @param {Playfield} game
 * @param {Placement} placement
 * @param {number} share Of the way, from 0 to 1.
 */
function straightDown(game, placement, share) {
  const { pivot, partner } = game.board.landing(placement);
  const lowest = pivot.column === partner.column ? pivot.row : Math.max(pivot.row, partner.row);
  const highest = Math.max(ENTRY_ROW, lowest);
  return { ...placement, row: Math.round(highest - share * (highest - lowest)) };
}
