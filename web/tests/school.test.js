import assert from "node:assert/strict";
import { test } from "node:test";

import { lesson } from "../lib/client/messages.js";
import { Attempt } from "../lib/school/attempt.js";
import { ENTRY_ROW, Key } from "./helpers.js";

const HOUR_MS = 3_600_000;
const PRACTICE_FALL_MS = 825;

/** Two red pairs, and a goal that the first reaches two columns to the left. */
function begin() {
  let nowMs = 0;
  const goal = { measure: "BONBONS_POPPED", amount: 4 };
  const attempt = new Attempt(lesson({ board: ["A.....", "A....."], pairs: [{}, {}], goal }), {
    steadyMs: () => nowMs,
    wallMs: () => nowMs,
  });
  /** @param {number} ms */
  function wait(ms) {
    nowMs += ms;
    attempt.advance();
  }
  return { attempt, wait, row: () => attempt.recorder.falling?.position.row };
}

test("a pair waits for its first key, and then falls as in practice", () => {
  const { attempt, wait, row } = begin();
  wait(HOUR_MS);
  assert.equal(row(), ENTRY_ROW);
  attempt.press(Key.RIGHT);
  wait(2 * PRACTICE_FALL_MS);
  assert.equal(row(), ENTRY_ROW - 2);
});

test("a long gap between frames locks the steered pair, and not the next", () => {
  const { attempt, wait, row } = begin();
  attempt.press(Key.RIGHT);
  wait(HOUR_MS);
  assert.deepEqual([attempt.turns.length, attempt.state, row()], [1, "playing", ENTRY_ROW]);
});

test("a pause stops the fall and takes no keys", () => {
  const { attempt, wait, row } = begin();
  attempt.press(Key.RIGHT);
  attempt.pause();
  wait(HOUR_MS);
  attempt.press(Key.DROP);
  attempt.resume();
  wait(PRACTICE_FALL_MS);
  assert.deepEqual([attempt.turns.length, row()], [0, ENTRY_ROW - 1]);
});

test("no pair is played after the one that reaches the goal", () => {
  const { attempt, wait } = begin();
  for (const key of [Key.LEFT, Key.LEFT, Key.DROP]) attempt.press(key);
  wait(HOUR_MS);
  attempt.press(Key.DROP);
  assert.deepEqual([attempt.turns.length, attempt.outcome], [1, "solved"]);
});
