// The API's replies; the .proto files describe each field. Every field is present. An enum is its
// value's name, or "" if unspecified, but modes, endings, heats and levels are spelled as the
// engine spells them.

import { USUAL_HOUSE_RULES } from "../duel/house-rules.js";
import { CLASSIC_1 } from "../engine/ruleset.js";
import {
  bytes,
  flag,
  list,
  message,
  number,
  numbersByName,
  optional,
  text,
  time,
} from "./fields.js";

/** @import { HouseRules } from "../duel/house-rules.js" */
/** @import { Level } from "../duel/ladder.js" */
/** @import { Mode, Ruleset } from "../engine/ruleset.js" */
/** @import { Result } from "../replays/verifier.js" */
/** @import { Reader } from "./fields.js" */

/** @type {Reader<Mode>} */
const mode = (json) => (json ?? "").replace("MODE_", "").toLowerCase();

/** @type {Reader<Result["ending"]>} */
const ending = (json) => (json ?? "").toLowerCase();

export const ruleset = /** @type {Reader<Ruleset>} */ (
  message({
    ...Object.fromEntries(Object.keys(CLASSIC_1).map((name) => [name, number])),
    id: text,
    fallTimesMs: list(number),
  })
);

export const replay = message({
  ruleset: text,
  mode,
  seed: bytes,
  log: bytes,
  claimedScore: optional(number),
  playerId: text,
});

export const result = message({
  score: number,
  pairs: number,
  ending,
  playMs: number,
  pauses: number,
  pausedMs: number,
  chains: list(number),
  longestChain: number,
  popped: number,
  melted: number,
  ripened: number,
  allClears: number,
  board: list(text),
});

/** @typedef {ReturnType<typeof verdict>} Verdict */
export const verdict = message({
  runId: text,
  status: /** @type {Reader<"VERIFIED" | "HELD" | "REJECTED">} */ (text),
  reason: text,
  pair: number,
  message: text,
  result: optional(result),
});

export const deal = message({
  pairOffset: number,
  pairBytes: bytes,
  candyOffset: number,
  candyBytes: bytes,
});

const standing =
  /** @type {Reader<"" | "RANKED" | "UNRANKED" | "HELD" | "WITHDRAWN" | "REJECTED">} */ (text);

/** @typedef {ReturnType<typeof run>} Run */
export const run = message({
  runId: text,
  playerId: text,
  mode,
  ruleset: text,
  eligible: flag,
  board: text,
  day: text,
  seed: bytes,
  startTime: time,
  expireTime: time,
  state: /** @type {Reader<"" | "OPEN" | "JUDGED" | "EXPIRED">} */ (text),
  standing,
  verdict: optional(verdict),
  judgeTime: time,
  clientVersion: text,
  witnessed: flag,
  deal,
  log: bytes,
  pastDeal: deal,
  requiredEvidence: text,
  revisedVerdict: optional(verdict),
  /** Only where `mode` is "duel". */
  duelId: text,
});

export const appendMovesResponse = message({ committedSize: number, deal });

export const listRunsResponse = message({ runs: list(run), nextPageToken: text });

/** @type {Reader<HouseRules>} */
export const houseRules = (json) => ({
  ...USUAL_HOUSE_RULES,
  ...json,
  heat: json?.heat?.toLowerCase() ?? USUAL_HOUSE_RULES.heat,
  stake: number(json?.stake),
});

/** @type {Reader<Level>} */
const level = (json) => json.toLowerCase();

const contestant = message({ playerId: text, computer: optional(level) });

const duelReplay = message({
  ruleset: text,
  houseRules,
  seats: list(contestant),
  sets: list(message({ seed: bytes, logs: list(bytes) })),
  claimedWinner: optional(number),
});

export const ladderPoints = message({
  total: number,
  forSets: number,
  forWin: number,
  forChain: number,
  percent: number,
  working: text,
});

const side = message({
  score: number,
  pairs: number,
  chains: list(number),
  popped: number,
  melted: number,
  ripened: number,
  allClears: number,
  candySent: number,
  candyCancelled: number,
  candyWiped: number,
  candyDropped: number,
  board: list(text),
});

export const duelResult = message({
  winner: number,
  seats: list(
    message({ setsWon: number, longestChain: number, ladderPoints: optional(ladderPoints) }),
  ),
  sets: list(message({ winner: optional(number), playMs: number, seats: list(side) })),
});

const duelVerdict = message({
  duelId: text,
  runIds: list(text),
  status: /** @type {Reader<"VERIFIED" | "REJECTED">} */ (text),
  reason: text,
  set: number,
  seat: optional(number),
  pair: number,
  message: text,
  result: optional(duelResult),
});

/** @typedef {ReturnType<typeof duel>} Duel */
export const duel = message({
  duelId: text,
  replay: duelReplay,
  verdict: duelVerdict,
  // In a list, protobuf's JSON spells out even the unspecified value.
  standings: list((json) => standing(json === "STANDING_UNSPECIFIED" ? "" : json)),
  board: text,
  day: text,
  judgeTime: time,
  clientVersion: text,
});

export const listDuelsResponse = message({ duels: list(duel), nextPageToken: text });

/** @typedef {ReturnType<typeof advice>} Advice */
export const advice = message({
  column: number,
  rotation: number,
  motive: text,
  message: text,
  steps: number,
});

/** @typedef {ReturnType<typeof board>} BoardInfo */
export const board = message({
  name: text,
  mode: /** @type {Reader<Mode | "duel">} */ (mode),
  ruleset: text,
  measure: /** @type {Reader<"SCORE" | "LONGEST_CHAIN">} */ (text),
  day: text,
  closeTime: time,
  finalTime: time,
  final: flag,
  requiredEvidence: text,
});

/** @typedef {ReturnType<typeof entry>} Entry */
export const entry = message({
  rank: number,
  playerId: text,
  score: number,
  runId: text,
  longestChain: number,
  pairs: number,
  judgeTime: time,
  tieOrder: number,
});

export const listBoardsResponse = message({ boards: list(board), today: text, nextDayTime: time });

/** @typedef {ReturnType<typeof leaderboard>} Leaderboard */
export const leaderboard = message({
  entries: list(entry),
  nextPageToken: text,
  previousPageToken: text,
  totalSize: number,
  cursor: text,
  board,
});

/** @typedef {ReturnType<typeof playerStats>} PlayerStats */
export const playerStats = message({
  playerId: text,
  bests: list(message({ board: text, entry, totalSize: number })),
  runs: number,
  endlessRuns: number,
  dailyRuns: number,
  practiceRuns: number,
  bestDailyScore: number,
  longestChain: number,
  chains: list(number),
  pairs: number,
  playMs: number,
  allClears: number,
  dailyStreak: number,
  longestDailyStreak: number,
  duels: number,
});

/** @typedef {ReturnType<typeof reviewCase>} Case */
export const reviewCase = message({
  run,
  flags: list(
    message({ signal: text, action: text, value: number, evidence: text, otherRunId: text }),
  ),
  measurements: numbersByName,
  policy: text,
  engineVersion: text,
  playerBanned: flag,
  stakeRank: number,
  stakeBoard: text,
});

export const listHeldRunsResponse = message({
  cases: list(reviewCase),
  nextPageToken: text,
  totalSize: number,
});

/** @typedef {ReturnType<typeof decision>} Decision */
export const decision = message({
  action: text,
  playerId: text,
  runId: text,
  moderator: text,
  note: text,
  decideTime: time,
});

export const listDecisionsResponse = message({ decisions: list(decision), nextPageToken: text });

export const guestSettings = message({ enabled: flag });

export const guest = message({ playerId: text, token: text, expireTime: time, renewalKey: text });
