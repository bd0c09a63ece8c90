// Reads lessons with lines of placements, plays each line by keys, and prints how it was judged.

import { readFileSync } from "node:fs";

import { lesson as readLesson } from "../lib/client/messages.js";
import { Attempt } from "../lib/school/attempt.js";
import { ENTRY_COLUMN, Key } from "./helpers.js";

/** Longer than any chain takes, and than any pair would take to fall. */
const THINKING_MS = 60_000;

/**
 * @param {unknown} lesson As the server sends it.
 * @param {[column: number, rotation: number][]} line
 */
function judge(lesson, line) {
  let nowMs = 0;
  const attempt = new Attempt(readLesson(lesson), { steadyMs: () => nowMs, wallMs: () => nowMs });
  return line.map(([column, rotation]) => {
    const away = column - ENTRY_COLUMN;
    const shifts = Array(Math.abs(away)).fill(away < 0 ? Key.LEFT : Key.RIGHT);
    nowMs += THINKING_MS;
    for (const key of [...Array(rotation).fill(Key.TURN_RIGHT), ...shifts, Key.DROP]) {
      attempt.press(key);
    }
    return [attempt.outcome, attempt.reached, attempt.recorder.game.score];
  });
}

/** @type {{lesson: unknown, lines: [number, number][][]}[]} */
const cases = JSON.parse(readFileSync(0, "utf8"));
for (const { lesson, lines } of cases) {
  console.log(JSON.stringify(lines.map((line) => judge(lesson, line))));
}
