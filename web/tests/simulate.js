// Plays random keys under the rulesets on standard input, and prints each log with our outcome.
import { readFileSync } from "node:fs";

import { Key, Recorder, decodeLog, dice, encodeLog, formatReplay, verify } from "./helpers.js";

/** @import { Mode, Ruleset } from "./helpers.js" */

const roll = dice(3);
const GAPS_MS = [1, 40, 40, 300, 300, 3000];
const { LEFT, RIGHT, TURN_LEFT, TURN_RIGHT, DOWN, DROP } = Key;
const KEYS = [
  LEFT,
  LEFT,
  LEFT,
  RIGHT,
  RIGHT,
  RIGHT,
  RIGHT,
  TURN_LEFT,
  TURN_RIGHT,
  DOWN,
  DOWN,
  DROP,
];

/** @type {(ruleset: Ruleset, mode: Mode, seed: Uint8Array) => Recorder} */
function played(ruleset, mode, seed) {
  let recorder = new Recorder(ruleset, mode, seed, roll(4) ? "input" : "placement");
  for (let clockMs = 0; !recorder.game.ending && recorder.game.pairs < 60;) {
    // The clock has fractions, and now and then goes back.
    clockMs += roll(10 * GAPS_MS[roll(GAPS_MS.length)]) / 10 - 2;
    recorder.press(KEYS[roll(KEYS.length)], clockMs);
    if (roll(40) === 0) recorder.pause(0);
    if (roll(3) === 0) recorder.resume([-5, 900.5, 2 ** 40][roll(3)]);
    if (roll(60) === 0 && recorder.kind === "input") {
      recorder = Recorder.resuming(ruleset, mode, seed, recorder.log);
    }
  }
  return recorder;
}

/** @param {Uint8Array} log */
function damaged(log) {
  const copy = log.slice(0, roll(8) ? log.length : roll(log.length));
  copy[roll(copy.length)] ^= 1 << roll(8);
  return copy;
}

/** @param {Uint8Array} log */
function hurried(log) {
  const { kind, events } = decodeLog(log);
  const atHalfTime = events.map((event) => ({ ...event, atMs: event.atMs >> 1 }));
  return encodeLog(kind, atHalfTime);
}

/** @type {Ruleset[]} */
const rulesets = JSON.parse(readFileSync(0, "utf8"));
for (const ruleset of rulesets) {
  for (const mode of /** @type {Mode[]} */ (["endless", "daily", "practice"])) {
    const seed = Uint8Array.from({ length: 16 }, () => roll(256));
    const recorder = played(ruleset, mode, seed);
    const intact = recorder.log;
    for (const log of [intact, hurried(intact), ...Array(3).fill(intact).map(damaged)]) {
      const replay = { ruleset, mode, seed, log, claimedScore: recorder.game.score };
      const record = JSON.parse(formatReplay({ ...replay, ruleset: ruleset.id }));
      console.log(JSON.stringify({ ...record, intact: log === intact, outcome: verify(replay) }));
    }
  }
}
