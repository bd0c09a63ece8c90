// A replay, cut into one take for each pair, with what to draw at any time.

import { COLUMNS, Game, Playback, Rotation, ROWS } from "../lib/index.js";
import { phaseOf, sceneAt } from "../ui/scene.js";

/** @import { Moment, Placement, Rejection, Replay, Turn, Verdict } from "../lib/index.js" */
/** @import { Piece } from "../ui/board-view.js" */

/**
 * @typedef {object} Take From a pair's appearing until the next one's.
 * @property {number} startMs
 * @property {number} lockMs
 * @property {number} endMs
 * @property {number} inPlayMs
 * @property {number} pausedMs
 * @property {number} steps
 */

/** @typedef {{reason: string, pair: number | null, facts?: Rejection}} Fault */
/** @typedef {ReturnType<Film["frameAt"]>} Frame */

const FAULT_SHOWN_MS = 300;

export class Film {
  /** @type {Take[]} The last is that of the pair which failed, if one did. */
  takes;
  /** @type {Fault | null} */
  fault = null;
  #playback;
  #turns;
  #start;

  /**
   * @param {Replay} replay
   * @param {Verdict | null} [verdict] The server's, which knows reasons that no log shows.
   */
  constructor(replay, verdict) {
    const playback = (this.#playback = new Playback(replay));
    const { outcome } = playback;
    this.kind = playback.kind;
    this.result = outcome.valid ? outcome.result : null;
    const facts = outcome.valid ? undefined : outcome.rejection;
    if (verdict?.status === "REJECTED" && verdict.reason !== facts?.reason) {
      this.fault = { reason: verdict.reason, pair: verdict.pair || null };
    } else if (facts) {
      this.fault = { reason: facts.reason, pair: facts.pair, facts };
    }

    const failedPair = this.fault?.pair;
    this.#start = new Game(replay.ruleset, replay.mode, replay.seed);
    this.#turns = playback.turns.slice(0, failedPair ? failedPair - 1 : undefined);
    this.takes = this.#turns.map((turn, index) => this.#take(index, turn));
    if (failedPair) this.takes.push(this.#take(this.#turns.length));
    this.durationMs = this.takes.at(-1)?.endMs ?? 0;
  }

  /**
   * The take at this time; at the end, the number of takes.
   * @param {number} timeMs
   */
  indexAt(timeMs) {
    let [least, most] = [0, this.takes.length];
    while (least < most) {
      const middle = (least + most) >> 1;
      if (this.takes[middle].endMs <= timeMs) least = middle + 1;
      else most = middle;
    }
    return least;
  }

  /**
   * Whether both have the same board after this many pairs.
   * @param {Film} other
   * @param {number} pairs
   */
  hasBoardOf(other, pairs) {
    const [ours, theirs] = [this, other].map((film) => film.#gameAfter(pairs).board.rows().join());
    return ours === theirs;
  }

  /**
   * @param {number} timeMs
   * @param {boolean} isStill A still also shows where the pair is going to be put.
   */
  frameAt(timeMs, isStill) {
    const index = Math.min(this.indexAt(timeMs), this.takes.length - Number(!!this.fault?.pair));
    const take = /** @type {Take | undefined} */ (this.takes[index]);
    const turn = /** @type {Turn | undefined} */ (this.#turns[index]);
    const before = this.#gameAfter(index);
    // A pair may lock in the millisecond in which it appears. Stepping must still stop before that.
    const hasLocked = !take || (timeMs >= take.lockMs && timeMs > take.startMs);
    const moment = this.#momentAt(timeMs, index, hasLocked);

    const scene = sceneAt(moment);
    const halves = this.#loggedHalves(index);
    if (take && !turn && hasLocked) scene.fault = halves;
    else if (isStill && !hasLocked) Object.assign(scene, { advice: halves, landing: [] });

    const chain = this.#chainAt(timeMs, hasLocked ? index : index - 1);
    const scored = chain?.pair === index + 1 ? chain.points : 0;
    return {
      scene,
      previews: before.previews.flatMap((pair) => (pair && take ? [pair] : [])),
      score: before.score + scored,
      pair: Math.min(index + 1, this.takes.length),
      pairs: this.takes.length,
      heat: before.heat,
      pendingCandy: moment.game.pendingCandy,
      take,
      chain,
    };
  }

  /** @param {number} pairs */
  #gameAfter(pairs) {
    return this.#turns[Math.min(pairs, this.#turns.length) - 1]?.game ?? this.#start;
  }

  /** @param {number} index */
  #lockOf(index) {
    const last = this.#playback.events[index]?.at(-1);
    return last?.type === "lock" ? last : undefined;
  }

  /**
   * @param {number} index
   * @param {Turn} [turn] Absent for the pair that failed.
   * @returns {Take}
   */
  #take(index, turn) {
    const { appearsAtMs: startMs, deadlineMs } = this.#gameAfter(index);
    const loggedMs = Math.max(startMs, this.#lockOf(index)?.atMs ?? 0);
    const lockMs = Math.min(loggedMs, deadlineMs);
    const pauses = this.#playback.events[index].filter((event) => event.type === "pause");
    return {
      startMs,
      lockMs,
      // A ruleset may have no delay between pairs, but a take needs a length.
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
   * @returns {Moment}
   */
  #momentAt(timeMs, index, hasLocked) {
    const game = this.#gameAfter(index);
    const between = { nowMs: game.appearsAtMs, game, lastTurn: this.#turns[index - 1] ?? null };
    if (!hasLocked && timeMs === game.appearsAtMs) {
      return { ...between, falling: game.fallingPair() };
    }
    if (!hasLocked || this.#turns[index]) return this.#playback.at(timeMs);
    // Where the keys took the pair stands beside where the log says that it went.
    const showsKeys = this.fault?.reason === "INPUT_MISMATCH";
    return showsKeys ? this.#playback.at(timeMs) : { ...between, falling: null };
  }

  /**
   * @param {number} index
   * @returns {Piece[]}
   */
  #loggedHalves(index) {
    const [lock, game] = [this.#lockOf(index), this.#gameAfter(index)];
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
    while (latest >= 0 && !this.takes[latest].steps) latest--;
    if (latest < 0) return null;
    const { chain, points } = this.#turns[latest];
    const phase = phaseOf(this.#turns[latest], timeMs);
    const steps = chain.steps.slice(0, Math.max(1, phase.steps));
    const allClearPoints = phase.name === "still" ? points - chain.points : 0;
    return {
      pair: latest + 1,
      steps: steps.map((step) => step.working),
      allClearPoints,
      points: steps.reduce((sum, step) => sum + step.points, allClearPoints),
    };
  }
}

/**
 * The pivot's cell and the partner's. One that is off the board sticks in the wall.
 * @param {Game} game
 * @param {Placement} placement
 */
function cellsOf({ board }, placement) {
  const { column, rotation } = placement;
  const side = Number(rotation === Rotation.RIGHT) - Number(rotation === Rotation.LEFT);
  if (column + side >= 0 && column + side < COLUMNS) return Object.values(board.landing(placement));
  const row = board.height(column);
  return [column, column + 0.6 * side].map((each) => ({ column: each, row }));
}
