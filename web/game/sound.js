/** Sounds and a music box, all made by oscillators. */

import { preferences } from "../ui/preferences.js";

/** A major pentatonic scale, so that any sounds that meet are in tune. */
const SCALE = [0, 2, 4, 7, 9];
/** Degrees of the scale, in bars of six beats; null is a rest. */
const TUNE = [
  [5, null, 7, 8, null, 7],
  [9, 8, 7, 6, null, null],
  [4, null, 6, 7, null, 9],
  [8, 7, 6, 3, null, null],
  [5, 7, 8, 10, null, 9],
  [9, null, 7, 8, 9, 7],
  [6, null, 8, 6, 4, 3],
  [5, null, null, null, 3, 4],
].flat();
const BASS = [0, -1, -1, -2, 0, -1, -2, 0];

/** @type {AudioContext | undefined} */
let audio;

/**
 * @param {number} degree Of the scale, from middle C.
 * @param {{ afterS?: number, lengthS?: number, volume?: number, shape?: OscillatorType }} how
 */
function note(degree, { afterS = 0, lengthS = 0.15, volume = 0.12, shape = "triangle" }) {
  // Before a first key or tap, a browser would hold the notes back and then play them all at once.
  if (navigator.userActivation?.hasBeenActive === false || !globalThis.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") void audio.resume();
  const octave = Math.floor(degree / SCALE.length);
  const semitones = 12 * octave + (SCALE[degree - octave * SCALE.length] ?? 0);
  const start = audio.currentTime + afterS;
  const tone = new OscillatorNode(audio, {
    type: shape,
    frequency: 261.63 * 2 ** (semitones / 12),
  });
  const level = new GainNode(audio, { gain: 0 });
  level.gain.setValueAtTime(0, start);
  level.gain.linearRampToValueAtTime(volume, start + 0.005);
  level.gain.exponentialRampToValueAtTime(0.001, start + lengthS);
  tone.connect(level).connect(audio.destination);
  tone.start(start);
  tone.stop(start + lengthS);
}

/** @typedef {Parameters<typeof note>[1] & { degrees: number[], gapS?: number }} Sound */

/** @satisfies {Record<string, Sound>} */
const SOUNDS = {
  move: { degrees: [5], lengthS: 0.03, volume: 0.03 },
  turn: { degrees: [8], lengthS: 0.05, volume: 0.04 },
  lock: { degrees: [-4], lengthS: 0.1, volume: 0.2 },
  pop: { degrees: [4, 6, 8], gapS: 0.045, lengthS: 0.3 },
  candy: { degrees: [-5, -7, -6], gapS: 0.04, volume: 0.18 },
  heat: { degrees: [3, 5, 8], gapS: 0.1, lengthS: 0.25 },
  allClear: { degrees: [5, 7, 8, 10, 12, 15], gapS: 0.07, lengthS: 0.5 },
  warning: { degrees: [9, 7, 9, 7], gapS: 0.12, volume: 0.045, shape: "square" },
  end: { degrees: [4, 2, 0, -1], gapS: 0.17, lengthS: 0.5 },
};

/**
 * @param {keyof typeof SOUNDS} name
 * @param {number} [higher] By this many degrees, such as for each step of a chain.
 */
export function playSound(name, higher = 0) {
  if (!preferences.sound) return;
  const { degrees, gapS = 0, ...how } = /** @type {Sound} */ (SOUNDS[name]);
  degrees.forEach((degree, index) => note(degree + higher, { ...how, afterS: index * gapS }));
}

/** Follows the game clock, so it stops with a pause. It hurries as the heat rises. */
export class MusicBox {
  #beat = 0;
  #dueMs = 0;

  /**
   * @param {number} clockMs
   * @param {number} heat
   */
  advance(clockMs, heat) {
    if (!preferences.music || clockMs < this.#dueMs) return;
    const beatMs = Math.max(170, 290 - 10 * heat);
    this.#dueMs = Math.max(this.#dueMs, clockMs - beatMs / 2) + beatMs;
    const beat = this.#beat++ % TUNE.length;
    const degree = TUNE[beat];
    if (degree) note(degree, { lengthS: 0.9, volume: 0.05, shape: "sine" });
    const bass = BASS[beat / 6];
    if (bass !== undefined) note(bass - 5, { lengthS: 1.4, volume: 0.07 });
  }
}
