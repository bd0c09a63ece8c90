// One board's turns, cut into one span for each pair, with what to draw at any time.

import { COLUMNS, Rotation, ROWS } from "../lib/index.js";
import { countWhile } from "../lib/sorted.js";
import { phaseOf, sceneAt } from "../ui/scene.js";

/** @import { Move, Playfield } from "../lib/engine/playfield.js" */
/** @import { Placement } from "../lib/index.js" */
/** @import { Moment, Track } from "../lib/replays/track.js" */
/** @import { Piece } from "../ui/board-view.js" */

/**
 * @typedef {object} Span From a pair's appearing until the next one's.
 * @property {number} startMs
 * @property {number} lockMs
 * @property {number} endMs
 * @property {number} inPlayMs
 * @property {number} pausedMs
 * @property {number} steps
 */

/** @typedef {{reason: string, pair: number | null}} Fault */
/** @typedef {ReturnType<Timeline<Move>["frameAt"]>} Frame */

const FAULT_SHOWN_MS = 300;

/**
 * The span at this time; at the end, the number of spans.
 * @param {{endMs: number}[]} spans
 * @param {number} timeMs
 */
export const spanAt = (spans, timeMs) => countWhile(spans, (span) => span.endMs <= timeMs);

/** @template {Move} Played */
export class Timeline {
  /** @type {Span[]} The last is that of the pair which failed, if one did. */
  spans;
  #track;
  #fault;
  #turns;

  /**
   * @param {Track<Played>} track
   * @param {Fault | null} fault
   */
  constructor(track, fault) {
    this.#track = track;
    this.#fault = fault;
    const failedPair = fault?.pair;
    this.#turns = track.turns.slice(0, failedPair ? failedPair - 1 : undefined);
    this.spans = this.#turns.map((turn, index) => this.#span(index, turn));
    if (failedPair) this.spans.push(this.#span(this.#turns.length));
    this.durationMs = this.spans.at(-1)?.endMs ?? 0;
  }

  /**
   * Whether both have the same board after this many pairs.
   * @param {Timeline<Played>} other
   * @param {number} pairs
   */
  hasBoardOf(other, pairs) {
    const [ours, theirs] = [this, other].map((timeline) =>
      timeline.#gameAfter(pairs).board.rows().join(),
    );
    return ours === theirs;
  }

  /**
   * @param {number} timeMs
   * @param {boolean} isStill A still also shows where the pair is going to be put.
   */
  frameAt(timeMs, isStill) {
    const index = Math.min(
      spanAt(this.spans, timeMs),
      this.spans.length - Number(!!this.#fault?.pair),
    );
    const span = /** @type {Span | undefined} */ (this.spans[index]);
    const turn = /** @type {Played | undefined} */ (this.#turns[index]);
    const before = this.#gameAfter(index);
    // A pair may lock in the millisecond in which it appears. Stepping must still stop before that.
    const hasLocked = !span || (timeMs >= span.lockMs && timeMs > span.startMs);
    const moment = this.#momentAt(timeMs, index, hasLocked);

    const scene = sceneAt(moment);
    const halves = this.#loggedHalves(index);
    if (span && !turn && hasLocked) scene.fault = halves;
    else if (isStill && !hasLocked) Object.assign(scene, { advice: halves, landing: [] });

    const chain = this.#chainAt(timeMs, hasLocked ? index : index - 1);
    const scored = chain?.pair === index + 1 ? chain.points : 0;
    return {
      scene,
      previews: before.previews.flatMap((pair) => (pair && span ? [pair] : [])),
      score: before.score + scored,
      pair: Math.min(index + 1, this.spans.length),
      pairs: this.spans.length,
      heat: before.heat,
      moment,
      span,
      chain,
    };
  }

  /** @param {number} pairs */
  #gameAfter(pairs) {
    return this.#turns[Math.min(pairs, this.#turns.length) - 1]?.game ?? this.#track.start;
  }

  /**
   * @param {number} index
   * @param {Played} [turn] Absent for the pair that failed.
   * @returns {Span}
   */
  #span(index, turn) {
    const { appearsAtMs: startMs, deadlineMs } = this.#gameAfter(index);
    const loggedMs = Math.max(startMs, this.#track.lockOf(index)?.atMs ?? 0);
    const lockMs = Math.min(loggedMs, deadlineMs);
    const pauses = this.#track.events[index].filter((event) => event.type === "pause");
    return {
      startMs,
      lockMs,
      // A ruleset may have no delay between pairs, but a span needs a length.
      endMs: Math.max(startMs + 0.5, turn?.game.appearsAtMs ?? lockMs + FAULT_SHOWN_MS),
      inPlayMs: loggedMs - startMs,
      pausedMs: pauses.reduce((sum, pause) => sum + pause.lengthMs, 0),
      steps: turn?.chain.steps.length ?? 0,
    };
  }

  /**
   * @param {number} timeMs
   * @param {number} index
   * @param {boolean} hasLocked
   * @returns {Moment<Played>}
   */
  #momentAt(timeMs, index, hasLocked) {
    const game = this.#gameAfter(index);
    const between = { nowMs: game.appearsAtMs, game, lastTurn: this.#turns[index - 1] ?? null };
    if (!hasLocked && timeMs === game.appearsAtMs) {
      return { ...between, falling: game.fallingPair() };
    }
    if (!hasLocked || this.#turns[index]) return this.#track.at(timeMs);
    // Where the keys took the pair stands beside where the log says that it went.
    const showsKeys = this.#fault?.reason === "INPUT_MISMATCH";
    return showsKeys ? this.#track.at(timeMs) : { ...between, falling: null };
  }

  /**
   * @param {number} index
   * @returns {Piece[]}
   */
  #loggedHalves(index) {
    const [lock, game] = [this.#track.lockOf(index), this.#gameAfter(index)];
    if (!lock) return [];
    const pair = game.pair();
    return cellsOf(game, lock.placement).map(({ column, row }, half) => ({
      column,
      row: Math.min(row, ROWS),
      colour: (half ? pair?.partner : pair?.pivot) ?? null,
    }));
  }

  /**
   * The latest chain up to a pair, as far as it has popped.
   * @param {number} timeMs
   * @param {number} index
   */
  #chainAt(timeMs, index) {
    let latest = Math.min(index, this.#turns.length - 1);
    while (latest >= 0 && !this.spans[latest].steps) latest--;
    if (latest < 0) return null;
    const turn = this.#turns[latest];
    const { chain, points } = turn;
    const phase = phaseOf(turn, timeMs);
    const steps = chain.steps.slice(0, Math.max(1, phase.steps));
    const allClearPoints = phase.name === "still" ? points - chain.points : 0;
    return {
      turn,
      pair: latest + 1,
      steps: steps.map((step) => step.working),
      allClearPoints,
      points: steps.reduce((sum, step) => sum + step.points, allClearPoints),
    };
  }
}

/**
 * The pivot's cell and the partner's. One that is off the board sticks in the wall.
 * @param {Playfield} game
 * @param {Placement} placement
 */
function cellsOf({ board }, placement) {
  const { column, rotation } = placement;
  const side = Number(rotation === Rotation.RIGHT) - Number(rotation === Rotation.LEFT);
  if (column + side >= 0 && column + side < COLUMNS) return Object.values(board.landing(placement));
  const row = board.height(column);
  return [column, column + 0.6 * side].map((each) => ({ column: each, row }));
}
