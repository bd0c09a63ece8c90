import { fromBase64, toHex } from "../bytes.js";
import { CLASSIC_1 } from "../engine/ruleset.js";
import { lessonAdvice, listLessonsResponse } from "../school/messages.js";
import { Connection } from "./connection.js";
import { CallError } from "./errors.js";
import * as read from "./messages.js";

/** @import { Placement } from "../engine/pieces.js" */
/** @import { Mode } from "../engine/ruleset.js" */
/** @import { ReplayRecord } from "../replays/files.js" */
/** @import { ConnectionOptions } from "./connection.js" */

/** @typedef {{pageSize?: number, pageToken?: string}} Paging */

/** Not `randomUUID`, which a page without HTTPS lacks. */
export const randomId = () => toHex(crypto.getRandomValues(new Uint8Array(16)));

/**
 * The service's calls. Each takes its request's fields, retries what may pass, and then throws a
 * `CallError`. To play, use `Runs`, which also survives a reload.
 */
export class Client {
  #connection;
  #clientVersion;
  #rulesets = new Map([[CLASSIC_1.id, CLASSIC_1]]);

  /** @param {ConnectionOptions & {clientVersion?: string}} options */
  constructor(options = {}) {
    this.#connection = new Connection(options);
    this.#clientVersion = options.clientVersion;
  }

  get url() {
    return this.#connection.url;
  }

  /** The player that the token names. Only the server checks that the token is good. */
  async playerId() {
    const token = await this.#connection.token();
    try {
      const { sub } = JSON.parse(new TextDecoder().decode(fromBase64(token.split(".")[1])));
      return /** @type {string} */ (sub.toString());
    } catch (cause) {
      const reason = token ? "TOKEN_INVALID" : "TOKEN_MISSING";
      throw new CallError("unauthenticated", "The token names no player.", { reason, cause });
    }
  }

  /**
   * Any unary RPC, with the reply as protobuf's JSON has it.
   * @param {string} method Such as "ReviewService/ErasePlayer".
   * @param {object} request
   * @param {number} [retryMs]
   */
  call(method, request = {}, retryMs) {
    return this.#connection.call(method, request, retryMs);
  }

  /** @param {{mode: Mode, witnessed?: boolean, requestId?: string, validateOnly?: boolean}} request */
  startRun({ requestId = randomId(), ...request }) {
    const clientVersion = this.#clientVersion;
    return this.call("RunService/StartRun", { ...request, requestId, clientVersion }).then(
      read.run,
    );
  }

  /** @param {{runId: string, offset: number, log: Uint8Array}} request */
  appendMoves(request) {
    return this.call("RunService/AppendMoves", request).then(read.appendMovesResponse);
  }

  /** @param {{runId: string, log: Uint8Array, claimedScore?: number | null}} request */
  submitRun(request) {
    return this.call("RunService/SubmitRun", request).then(read.verdict);
  }

  /** @param {{runId: string, log: Uint8Array}} request */
  getAdvice(request) {
    return this.call("RunService/GetAdvice", request).then(read.advice);
  }

  /** @param {Paging} request */
  listLessons(request = {}) {
    return this.call("SchoolService/ListLessons", request).then(listLessonsResponse);
  }

  /** @param {{lessonId: string, placements: Placement[]}} request */
  getLessonAdvice(request) {
    return this.call("SchoolService/GetLessonAdvice", request).then(lessonAdvice);
  }

  /** @param {{runId: string}} request */
  getRun(request) {
    return this.call("RunService/GetRun", request).then(read.run);
  }

  /** @param {Paging & {playerId?: string}} request */
  listRuns(request = {}) {
    return this.call("RunService/ListRuns", request).then(read.listRunsResponse);
  }

  /** @param {{duelId: string}} request The match's id, or the run id of either seat. */
  getDuel(request) {
    return this.call("DuelService/GetDuel", request).then(read.duel);
  }

  /** @param {Paging & {playerId?: string}} request */
  listDuels(request = {}) {
    return this.call("DuelService/ListDuels", request).then(read.listDuelsResponse);
  }

  /** @param {{replay: ReplayRecord}} request */
  verifyReplay({ replay }) {
    const request = { replay: { ...replay, id: undefined } };
    return this.call("ReplayService/VerifyReplay", request).then(read.verdict);
  }

  /** @param {{runId: string}} request */
  getReplay(request) {
    return this.call("ReplayService/GetReplay", request).then(read.replay);
  }

  /**
   * An id keeps its numbers for ever, so each is fetched once, and `classic-1` never.
   * @param {{id?: string}} request
   */
  async getRuleset({ id = "" } = {}) {
    const ruleset =
      this.#rulesets.get(id) ?? read.ruleset(await this.call("ReplayService/GetRuleset", { id }));
    this.#rulesets.set(ruleset.id, ruleset);
    return ruleset;
  }

  /** @param {{day?: string}} request */
  listBoards(request = {}) {
    return this.call("LeaderboardService/ListBoards", request).then(read.listBoardsResponse);
  }

  /** @param {Paging & {board: string, aroundPlayerId?: string, playerIds?: string[]}} request */
  getLeaderboard(request) {
    return this.call("LeaderboardService/GetLeaderboard", request).then(read.leaderboard);
  }

  /** @param {{playerId?: string}} request */
  getPlayerStats(request = {}) {
    return this.call("LeaderboardService/GetPlayerStats", request).then(read.playerStats);
  }

  /** @param {Paging} request */
  listHeldRuns(request = {}) {
    return this.call("ReviewService/ListHeldRuns", request).then(read.listHeldRunsResponse);
  }

  /** @param {{runId: string}} request */
  getCase(request) {
    return this.call("ReviewService/GetCase", request).then(read.reviewCase);
  }

  /** @param {{runId: string, action: "APPROVE" | "WITHDRAW" | "RESTORE" | "RETURN_ATTEMPT", note?: string}} request */
  decideRun(request) {
    return this.call("ReviewService/DecideRun", request).then(read.reviewCase);
  }

  /** @param {{playerId: string, note?: string}} request */
  async banPlayer(request) {
    await this.call("ReviewService/BanPlayer", request);
  }

  /** @param {{playerId: string, note?: string}} request */
  async unbanPlayer(request) {
    await this.call("ReviewService/UnbanPlayer", request);
  }

  /** @param {Paging & {playerId?: string}} request */
  listDecisions(request = {}) {
    return this.call("ReviewService/ListDecisions", request).then(read.listDecisionsResponse);
  }
}
