import { takeAt } from "./footage.js";

/**
 * @typedef {object} Reel What a playhead runs over: a run, or one set of a duel.
 * @property {{startMs: number, endMs: number, steps: number}[]} takes
 * @property {number} durationMs
 * @property {Reel} [previous]
 * @property {Reel} [next] Playing and stepping go on there.
 */

// A tab that was hidden goes on where it was.
const LONGEST_FRAME_MS = 250;
// Long enough to read who has won the set.
const BREAK_MS = 2500;

/** Where in a film the viewer is, and how that moves. */
export class Playhead {
  /** @type {Reel | undefined} */
  film;
  timeMs = 0;
  speed = 1;
  isPlaying = false;
  #onChange;
  #request = 0;
  #pastEndMs = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The take in play, from 0; at the end, the number of takes. */
  get index() {
    return takeAt(this.film?.takes ?? [], this.timeMs);
  }

  /** `index`, with the share of that take's time which has passed. */
  get place() {
    const take = this.film?.takes[this.index];
    return this.index + (take ? (this.timeMs - take.startMs) / (take.endMs - take.startMs) : 0);
  }

  get isAtEnd() {
    return this.timeMs >= (this.film?.durationMs ?? 0);
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  play() {
    if (this.isAtEnd) this.#rewind(this.film?.next ?? firstOf(this.film));
    this.isPlaying = true;
    this.#advance(performance.now(), performance.now());
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.isPlaying = false;
    this.#onChange();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.#onChange();
  }

  /** @param {number} place */
  scrub(place) {
    const take = this.film?.takes[Math.floor(place)];
    this.timeMs = take
      ? take.startMs + (place % 1) * (take.endMs - take.startMs)
      : (this.film?.durationMs ?? 0);
    this.#onChange();
  }

  /** @param {number} index */
  goTo(index) {
    this.scrub(Math.max(0, index));
    this.pause();
  }

  /** @param {number} pairs */
  step(pairs) {
    const { previous, next } = this.film ?? {};
    if (pairs > 0 && this.isAtEnd && next) this.load(next);
    else if (pairs < 0 && this.timeMs === 0 && previous) this.load(previous, Infinity);
    else this.goTo(this.index + pairs);
  }

  /**
   * @param {Reel} film
   * @param {number} index
   */
  load(film, index = 0) {
    this.#rewind(film);
    this.goTo(index);
  }

  toNextChain() {
    for (let film = this.film, here = this.index; film; film = film.next, here = -1) {
      const index = film.takes.findIndex((take, each) => each > here && take.steps > 0);
      if (index >= 0) return this.load(film, index);
    }
  }

  /** @param {Reel | undefined} film */
  #rewind(film) {
    this.film = film;
    this.timeMs = this.#pastEndMs = 0;
  }

  /**
   * @param {number} before
   * @param {number} now
   */
  #advance(before, now) {
    const passedMs = Math.max(0, Math.min(now - before, LONGEST_FRAME_MS));
    this.timeMs = Math.min(this.timeMs + passedMs * this.speed, this.film?.durationMs ?? 0);
    if (this.isAtEnd && !this.film?.next) return this.pause();
    this.#pastEndMs = this.isAtEnd ? this.#pastEndMs + passedMs * this.speed : 0;
    if (this.#pastEndMs > BREAK_MS) this.#rewind(this.film?.next);
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame((next) => this.#advance(now, next));
    this.#onChange();
  }
}

/** @type {(film: Reel | undefined) => Reel | undefined} */
const firstOf = (film) => (film?.previous ? firstOf(film.previous) : film);
