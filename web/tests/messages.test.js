// What programs rely on in a reply, beyond its fields' names.

import assert from "node:assert/strict";
import { test } from "node:test";

import { toJson } from "../lib/client/json.js";
import * as read from "../lib/client/messages.js";

test("what is absent is null only where that has a meaning of its own", () => {
  const run = read.run({});
  assert.deepEqual([run.verdict, run.revisedVerdict, run.judgeTime], [null, null, null]);
  assert.deepEqual([run.mode, run.state, run.deal.pairBytes], ["", "", new Uint8Array()]);
  assert.equal(read.verdict({}).result, null);
  assert.equal(read.replay({}).claimedScore, null);
  assert.equal(read.duel({}).verdict.result, null);
  assert.deepEqual(read.contestant({}), { playerId: "", computer: null });

  const { winner, seats, sets } = read.duelResult({ seats: [{}], sets: [{}] });
  assert.deepEqual([winner, seats[0].ladderPoints, sets[0].winner], [0, null, null]);
});

test("a house rule that is absent is the usual one, but a 0 stays", () => {
  const usual = { setsToWin: 1, ripeningPairs: 3, colours: 4, heat: "normal", stake: 0 };
  assert.deepEqual(read.duel({}).replay.houseRules, usual);
  assert.deepEqual(read.houseRules({ ripeningPairs: 0, heat: "HOT", stake: "50" }), {
    ...usual,
    ripeningPairs: 0,
    heat: "hot",
    stake: 50,
  });
});

test("an enum has its name, or the engine's word", () => {
  assert.equal(read.board({ mode: "MODE_DUEL" }).mode, "duel");
  assert.equal(read.board({ requiredEvidence: "EVIDENCE_ANY" }).requiredEvidence, "EVIDENCE_ANY");
  assert.equal(read.result({ ending: "TOPPED_OUT" }).ending, "topped_out");
  assert.equal(read.contestant({ computer: "EASY" }).computer, "easy");
  const { standings } = read.duel({ standings: ["STANDING_UNSPECIFIED", "RANKED"] });
  assert.deepEqual(standings, ["", "RANKED"]);
});

test("a run reads the same once it has been saved", () => {
  const run = read.run({
    mode: "MODE_DAILY",
    seed: "AQI=",
    startTime: "2027-03-28T04:00:00Z",
    verdict: { status: "HELD", result: { score: "5000000000", ending: "QUIT" } },
  });
  assert.deepEqual(run.seed, Uint8Array.of(1, 2));
  assert.deepEqual(run.startTime, new Date(Date.UTC(2027, 2, 28, 4)));
  assert.equal(run.verdict?.result?.score, 5e9);
  assert.deepEqual(read.run(JSON.parse(toJson(run))), run);
});
