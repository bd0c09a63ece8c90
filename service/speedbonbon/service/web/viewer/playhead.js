/** @typedef {import("./film.js").Film} Film */

// A tab that was hidden goes on where it was.
const LONGEST_FRAME_MS = 250;

/** Where in a film the viewer is, and how that moves. */
export class Playhead {
  /** @type {Film | undefined} */
  film;
  timeMs = 0;
  speed = 1;
  isPlaying = false;
  #onChange;
  #request = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The pair in play, from 0; at the end, the number of pairs. */
  get index() {
    return this.film?.indexAt(this.timeMs) ?? 0;
  }

  /** `index`, with the share of that pair's time which has passed. */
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
    if (this.isAtEnd) this.timeMs = 0;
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
    this.goTo(this.index + pairs);
  }

  toNextChain() {
    const { index: here, film } = this;
    const index = film?.takes.findIndex((take, each) => each > here && take.steps > 0) ?? -1;
    if (index >= 0) this.goTo(index);
  }

  /**
   * @param {number} before
   * @param {number} now
   */
  #advance(before, now) {
    const passedMs = Math.max(0, Math.min(now - before, LONGEST_FRAME_MS));
    this.timeMs = Math.min(this.timeMs + passedMs * this.speed, this.film?.durationMs ?? 0);
    if (this.isAtEnd) return this.pause();
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame((next) => this.#advance(now, next));
    this.#onChange();
  }
}
