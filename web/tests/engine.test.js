import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { Shake128 } from "../lib/engine/shake.js";
import * as library from "./helpers.js";
import { Board, CLASSIC_1, Game, Key, Rotation, frozenReplays, resolve } from "./helpers.js";

const SEED = new Uint8Array(16);

test("the promised names are all there", () => {
  const promised = `Board CLASSIC_1 COLUMNS CallError Client ENTRY_COLUMN ENTRY_ROW Game Guest
    IllegalLock Key MalformedLog Playback ROWS Recorder Rotation Runs Verifier decodeLog encodeLog
    formatReplay nameOf parseReplays resolve verify`.split(/\s+/);
  assert.deepEqual(
    promised.filter((name) => !(name in library)),
    [],
  );
});

test("SHAKE128 agrees with Node's around the block size", () => {
  for (const size of [0, 33, 167, 168, 169, 400]) {
    const message = Uint8Array.from({ length: size }, (_, at) => at * 7);
    const expected = createHash("shake128", { outputLength: 700 }).update(message).digest();
    const stream = new Shake128(message);
    assert.deepEqual([...stream.slice(300, 700)], [...expected.subarray(300)]);
    assert.deepEqual([...stream.slice(0, 300)], [...expected.subarray(0, 300)]);
  }
});

test("a chain tells each step's cells and working", () => {
  const chain = resolve(Board.parse(["B.....", "AB....", "AB....", "AAc...", "CBD..."]), CLASSIC_1);

  assert.equal(chain.working, "4×10×1 + 4×10×6");
  const [first, second] = chain.steps;
  assert.deepEqual(first.melted, [
    { column: 2, row: 1, piece: { kind: "candy", colour: 2, countdown: 3 } },
  ]);
  assert.deepEqual(second.board.rows().slice(-3), [".B....", "BB....", "CBD..."]);
  assert.deepEqual(second.bonuses, { chain: 6, group: 0, colour: 0 });
  assert.deepEqual(chain.board.rows().slice(-2), ["......", "C.D..."]);
});

test("a picture of no possible board is refused", () => {
  for (const rows of [["A.....", "......"], ["X....."], ["A"], Array(13).fill("A.....")]) {
    assert.throws(() => Board.parse(rows), RangeError);
  }
});

test("a wrong mode or seed is refused", () => {
  assert.throws(() => new Game(CLASSIC_1, /** @type {any} */ ("MODE_DAILY"), SEED), RangeError);
  assert.throws(() => new Game(CLASSIC_1, "daily", new Uint8Array()), RangeError);
});

test("a falling pair tells its cells, its landing and its timers", () => {
  const game = new Game(CLASSIC_1, "endless", SEED).play({ column: 3, rotation: 0 }, 0).game;
  const falling = game.fallingPair();
  assert.ok(falling);

  falling.press(Key.TURN_RIGHT, 800);

  assert.deepEqual(falling.position, { column: 2, row: 10, rotation: Rotation.RIGHT });
  assert.deepEqual(falling.cells.partner, { column: 3, row: 10 });
  assert.deepEqual(falling.landing, {
    pivot: { column: 2, row: 0 },
    partner: { column: 3, row: 2 },
  });
  assert.deepEqual([falling.timerEndsMs, falling.deadlineMs], [1250, 11_250]);
});

test("no pair is shown past the limit", () => {
  const game = new Game({ ...CLASSIC_1, dailyPairLimit: 2 }, "daily", SEED);
  assert.deepEqual(game.previews, [new Game(CLASSIC_1, "daily", SEED).pair(1), null]);
});

test("what a turn tells is enough to draw its way from one board to the next", () => {
  const replays = frozenReplays("replays").filter(({ expect }) => expect.result?.melted > 0);
  const turns = replays.slice(0, 12).flatMap((replay) => new library.Playback(replay).turns);
  assert.ok(turns.some((turn) => turn.ripened.length > 0 && turn.chain.steps.length > 0));

  for (const { before, placed, ripened, chain, candy, wave, candyDropped, game } of turns) {
    let columns = before.board.columns.map((pieces) => [...pieces]);
    for (const { column, row, piece } of [...placed, ...ripened]) columns[column][row] = piece;
    for (const step of chain.steps) {
      assert.deepEqual(new Board(columns).rows(), step.board.rows());
      const gone = [...step.melted, ...step.groups.flatMap((group) => group.cells)];
      columns = new Board(columns).without(gone).columns.map((pieces) => [...pieces]);
    }
    for (const { column, row, piece } of candy) columns[column][row] = piece;
    assert.deepEqual(new Board(columns).rows(), game.board.rows());
    assert.equal(wave, before.nextWave.inPairs === 1 ? before.nextWave.candy : 0);
    if (!chain.isAllClear)
      assert.equal(game.pendingCandy, before.pendingCandy + wave - candyDropped);
  }
});
