/**
 * @typedef {object} Clock
 * @property {() => number} steadyMs Never jumps. It times the play.
 * @property {() => number} wallMs The date. It times pauses, for it runs on through sleep and a reload.
 */

/** @type {Clock} */
export const SYSTEM_CLOCK = { steadyMs: () => performance.now(), wallMs: () => Date.now() };

/** Game time. It begins stopped. */
export class GameClock {
  #clock;
  #stoppedAtMs = 0;
  /** @type {number | null} */
  #startedSteadyMs = null;
  #stoppedWallMs = 0;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
  }

  get isRunning() {
    return this.#startedSteadyMs !== null;
  }

  get nowMs() {
    const ranMs =
      this.#startedSteadyMs === null ? 0 : this.#clock.steadyMs() - this.#startedSteadyMs;
    return this.#stoppedAtMs + ranMs;
  }

  /** The date at which `nowMs` was reached. */
  get reachedWallMs() {
    return this.isRunning ? this.#clock.wallMs() : this.#stoppedWallMs;
  }

  start() {
    this.#startedSteadyMs ??= this.#clock.steadyMs();
  }

  /**
   * @param {number} atMs It may have passed already.
   * @param {number} wallMs The date at which it was reached.
   */
  stop(atMs = this.nowMs, wallMs = this.reachedWallMs - (this.nowMs - atMs)) {
    this.#stoppedAtMs = atMs;
    this.#stoppedWallMs = wallMs;
    this.#startedSteadyMs = null;
  }
}
