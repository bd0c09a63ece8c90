import assert from "node:assert/strict";
import { test } from "node:test";

import { CLASSIC_1, IllegalLock, Key, Playback, Recorder, Verifier, verify } from "./helpers.js";
import {
  decodeLog,
  dice,
  encodeLog,
  formatReplay,
  frozenReplays,
  parseReplays,
  verifyDuel,
} from "./helpers.js";

/** @import { LogEvent, Outcome } from "./helpers.js" */

const FROZEN = [...frozenReplays("replays"), ...frozenReplays("five-colours-1")];
const GAME = {
  ruleset: CLASSIC_1,
  mode: /** @type {const} */ ("endless"),
  seed: new Uint8Array(16),
};

/** @param {Outcome} outcome */
function asFrozen(outcome) {
  if (outcome.valid) return outcome;
  const { reason, pair } = outcome.rejection;
  return { valid: false, reason, ...(pair && { pair }) };
}

/** @type {(atMs: number, column: number) => LogEvent} */
const lock = (atMs, column) => ({ type: "lock", atMs, placement: { column, rotation: 0 } });

const newRecorder = (kind = /** @type {"input" | "placement"} */ ("input")) =>
  new Recorder(GAME.ruleset, GAME.mode, GAME.seed, kind);

test("every frozen replay gets its verdict", () => {
  assert.ok(FROZEN.length > 470);
  for (const replay of FROZEN)
    assert.deepEqual(asFrozen(verify(replay)), replay.expect, `${replay.id}`);
});

test("every frozen replay gets its verdict in chunks, with a look after each", () => {
  const roll = dice(1);
  for (const { ruleset, mode, seed, log, claimedScore, expect, id } of FROZEN) {
    const verifier = new Verifier(ruleset, mode, seed);
    for (let at = 0; at < log.length;) {
      verifier.feed(log.subarray(at, (at += roll(log.length < 100 ? 3 : 60))));
      verifier.finish();
    }
    assert.deepEqual(asFrozen(verifier.finish(claimedScore)), expect, `${id}`);
  }
});

test("a log's events give its bytes again", () => {
  for (const { log } of FROZEN.filter(({ expect }) => expect.reason !== "MALFORMED_LOG")) {
    const { kind, events } = decodeLog(log);
    assert.deepEqual(encodeLog(kind, events), log);
  }
});

test("a ruleset's id is refused for play, and a file names a ruleset by its id", () => {
  const [run, duel] = parseReplays(
    `{"ruleset": "classic-1", "mode": "endless", "seed": "${"0".repeat(32)}", "log": ""}
     {"ruleset": "classic-1", "mode": "duel", "sets": [{"seed": "${"0".repeat(32)}", "logs": ["", ""]}]}`,
  );
  assert.throws(() => verify(/** @type {any} */ (run)), /getRuleset, not "classic-1"/);
  assert.throws(() => verifyDuel(/** @type {any} */ (duel)), /getRuleset, not "classic-1"/);
  for (const record of [run, duel]) {
    assert.equal(formatReplay({ ...record, ruleset: CLASSIC_1 }), formatReplay(record));
  }
});

test("what the format cannot hold is refused", () => {
  for (const event of [lock(-1, 0), lock(0.5, 0), lock(2 ** 25, 0), lock(0, 6)]) {
    assert.throws(() => encodeLog("input", [event]), RangeError);
  }
});

test("a bad key or time leaves the recorder as it was", () => {
  const recorder = newRecorder();
  assert.throws(() => recorder.press(6, 0), RangeError);
  assert.throws(() => recorder.press(Key.DROP, NaN), RangeError);
  recorder.press(Key.DROP, 10);
  assert.deepEqual(decodeLog(recorder.log).events, [
    { type: "press", atMs: 10, key: Key.DROP },
    lock(10, 2),
  ]);
});

test("pausing twice is one pause, in which keys do nothing", () => {
  const recorder = newRecorder();
  recorder.advance(100);
  recorder.pause(1000);
  recorder.press(Key.DROP, 200);
  recorder.pause(2000);
  recorder.resume(4000.5);
  assert.deepEqual(decodeLog(recorder.log).events, [{ type: "pause", atMs: 100, lengthMs: 3000 }]);
});

test("an illegal placement is refused and not logged", () => {
  const recorder = newRecorder("placement");
  recorder.lock({ column: 0, rotation: 0 }, 100);
  assert.throws(() => recorder.lock({ column: 1, rotation: 0 }, 249), IllegalLock);
  assert.throws(() => recorder.lock({ column: 5, rotation: 1 }, 900), IllegalLock);
  recorder.lock({ column: 1, rotation: 0 }, 250);
  assert.deepEqual(decodeLog(recorder.log).events, [lock(100, 0), lock(250, 1)]);
});

test("a playback, looked at backward, shows what the player saw", () => {
  const [recorder, roll] = [newRecorder(), dice(2)];
  const seen = [];
  while (!recorder.game.ending) {
    recorder.press(roll(6), recorder.nowMs + 1 + roll(700));
    const { nowMs, falling, game } = recorder;
    seen.push({ nowMs, position: falling?.position, board: game.board.rows() });
  }
  const playback = new Playback({ ...GAME, log: recorder.log });

  for (const { nowMs, position, board } of seen.reverse()) {
    const { falling, game } = playback.at(nowMs);
    assert.deepEqual([falling?.position, game.board.rows()], [position, board]);
  }
  assert.equal(playback.turns.length, recorder.game.pairs);
});

test("a playback of a rejected log stops at the pair that failed", () => {
  const log = encodeLog("placement", [lock(1000, 0), lock(20_000, 1), lock(21_000, 3)]);
  const { turns, outcome, endMs } = new Playback({ ...GAME, log });

  assert.deepEqual([turns.length, endMs], [1, 12_250]);
  assert.ok(!outcome.valid && outcome.rejection.reason === "TOO_LATE");
  assert.deepEqual([outcome.rejection.pair, outcome.rejection.deadlineMs], [2, 12_250]);
});

test("a playback of a placement log lets each pair sink to its place", () => {
  const playback = new Playback({ ...GAME, log: encodeLog("placement", [lock(1100, 4)]) });
  const rows = [0, 500, 1099, 1100].map((ms) => playback.at(ms).falling?.position.row);
  assert.deepEqual(rows, [11, 6, 0, undefined]);
});

test("replay files are read in each form", () => {
  const log = encodeLog("placement", [lock(0, 0)]);
  const replay = { ...GAME, id: "a", ruleset: "classic-1", log, claimedScore: 0 };
  const line = formatReplay(replay);
  const ofApi = { ...JSON.parse(line), mode: "MODE_ENDLESS", claimed_score: "0" };
  ofApi.seed = "A".repeat(22) + "==";

  assert.deepEqual(parseReplays(JSON.stringify(ofApi, null, 2)), [replay]);
  assert.deepEqual(parseReplays(`[${line},${line}]`), [replay, replay]);
  assert.deepEqual(parseReplays(`\ufeff${line}\r\n\r\n${line}\n`), [replay, replay]);
  for (const wrong of [{ seed: "00" }, { log: "!" }, { mode: "race" }, { claimed_score: 1.5 }]) {
    assert.throws(() => parseReplays(JSON.stringify({ ...ofApi, ...wrong })), SyntaxError);
  }
  for (const text of ["", "null", "{"]) assert.throws(() => parseReplays(text), SyntaxError);
});
