import { spanAt } from "./timeline.js";

/**
 * @typedef {object} Playable What a playhead runs over: a run, or one set of a duel.
 * @property {{startMs: number, endMs: number, steps: number}[]} spans
 * @property {number} durationMs
 * @property {Playable} [previous]
 * @property {Playable} [next] Playing and stepping go on there.
 */

// A tab that was hidden goes on where it was.
const LONGEST_FRAME_MS = 250;
// Long enough to read who has won the set.
const BREAK_MS = 2500;

/** Where in a timeline the viewer is, and how that moves. */
export class Playhead {
  /** @type {Playable | undefined} */
  timeline;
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

  /** The span in play, from 0; at the end, the number of spans. */
  get index() {
    return spanAt(this.timeline?.spans ?? [], this.timeMs);
  }

  /** `index`, with the share of that span's time which has passed. */
  get place() {
    const span = this.timeline?.spans[this.index];
    return this.index + (span ? (this.timeMs - span.startMs) / (span.endMs - span.startMs) : 0);
  }

  get isAtEnd() {
    return this.timeMs >= (this.timeline?.durationMs ?? 0);
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  play() {
    if (this.isAtEnd) this.#rewind(this.timeline?.next ?? firstOf(this.timeline));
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
    const span = this.timeline?.spans[Math.floor(place)];
    this.timeMs = span
      ? span.startMs + (place % 1) * (span.endMs - span.startMs)
      : (this.timeline?.durationMs ?? 0);
    this.#onChange();
  }

  /** @param {number} index */
  goTo(index) {
    this.scrub(Math.max(0, index));
    this.pause();
  }

  /** @param {number} pairs */
  step(pairs) {
    const { previous, next } = this.timeline ?? {};
    if (pairs > 0 && this.isAtEnd && next) this.load(next);
    else if (pairs < 0 && this.timeMs === 0 && previous) this.load(previous, Infinity);
    else this.goTo(this.index + pairs);
  }

  /**
   * @param {Playable} timeline
   * @param {number} index
   */
  load(timeline, index = 0) {
    this.#rewind(timeline);
    this.goTo(index);
  }

  toNextChain() {
    for (
      let timeline = this.timeline, here = this.index;
      timeline;
      timeline = timeline.next, here = -1
    ) {
      const index = timeline.spans.findIndex((span, each) => each > here && span.steps > 0);
      if (index >= 0) return this.load(timeline, index);
    }
  }

  /** @param {Playable | undefined} timeline */
  #rewind(timeline) {
    this.timeline = timeline;
    this.timeMs = this.#pastEndMs = 0;
  }

  /**
   * @param {number} before
   * @param {number} now
   */
  #advance(before, now) {
    const passedMs = Math.max(0, Math.min(now - before, LONGEST_FRAME_MS));
    this.timeMs = Math.min(this.timeMs + passedMs * this.speed, this.timeline?.durationMs ?? 0);
    if (this.isAtEnd && !this.timeline?.next) return this.pause();
    this.#pastEndMs = this.isAtEnd ? this.#pastEndMs + passedMs * this.speed : 0;
    if (this.#pastEndMs > BREAK_MS) this.#rewind(this.timeline?.next);
    cancelAnimationFrame(this.#request);
    this.#request = requestAnimationFrame((next) => this.#advance(now, next));
    this.#onChange();
  }
}

/** @type {(timeline: Playable | undefined) => Playable | undefined} */
const firstOf = (timeline) => (timeline?.previous ? firstOf(timeline.previous) : timeline);
