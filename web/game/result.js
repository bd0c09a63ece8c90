/** After a game: the score, the verdict in plain words, and the rank. */

import { CallError } from "../lib/index.js";
import { button, byId, element, fill } from "../ui/dom.js";
import { formatDuration, formatNumber, rejectionInWords } from "../ui/i18n.js";
import { client } from "../ui/identity.js";
import { replayAddress } from "./leaderboards.js";
import { checkConnection } from "./connection.js";
import { problemInWords } from "./problems.js";
import { say } from "./words.js";

/** @import { Entry, LiveRun, Mode, Run, Verdict } from "../lib/index.js" */

const CONNECTION_CHECK_MS = 500;

export class ResultPanel {
  /** @type {Outcome | null} */
  #outcome = null;
  #playAgain;

  /** @param {(mode: Mode) => unknown} playAgain */
  constructor(playAgain) {
    this.#playAgain = playAgain;
  }

  /**
   * Submits the run, and shows how that goes.
   *
   * @param {LiveRun} live
   * @returns {Promise<boolean>} Whether the run's player now has a place on its leaderboard.
   */
  async show(live) {
    const outcome = (this.#outcome = new Outcome(live));
    await outcome.settle(() => this.draw());
    return outcome.place !== null;
  }

  hide() {
    this.#outcome = null;
    this.draw();
  }

  draw() {
    const outcome = this.#outcome;
    byId("result").hidden = !outcome;
    if (!outcome) return;
    const { run, recorder } = outcome.live;
    const { game } = recorder;
    const played = outcome.verdict?.result ?? {
      score: game.score,
      pairs: game.pairs,
      longestChain: game.tally.chains.length,
      playMs: game.lastLockMs,
    };
    fill(
      byId("result"),
      element("h2", {}, `${say(`mode.${run.mode}`)}: ${say(`ending.${game.ending ?? "quit"}`)}`),
      element("p", { class: "points" }, formatNumber(played.score)),
      outcome.rankLine(),
      element(
        "dl",
        {},
        figure("pairs", formatNumber(played.pairs)),
        figure("longestChain", formatNumber(played.longestChain)),
        figure("result.time", formatDuration(played.playMs)),
      ),
      outcome.verdictLine(),
      element(
        "div",
        { class: "row" },
        // The daily starts only from its card, which says whether the attempt counts.
        run.mode !== "daily" &&
          button(say("result.again"), () => this.#playAgain(run.mode), { class: "primary" }),
        outcome.verdict &&
          element("a", { class: "button", href: replayAddress(run.runId) }, say("result.watch")),
      ),
    );
  }
}

/** @type {(key: string, value: string) => HTMLElement} */
const figure = (key, value) =>
  element("div", {}, element("dt", { class: "caption" }, say(key)), element("dd", {}, value));

/** What is known so far of a finished run. */
class Outcome {
  /** @type {Verdict | null} */
  verdict = null;
  /** @type {{ entry: Entry, total: number } | null} */
  place = null;
  /** @type {unknown} */
  #error = null;
  #trouble = "";

  /** @param {LiveRun} live */
  constructor(live) {
    this.live = live;
  }

  /** @param {() => void} onNews */
  async settle(onNews) {
    onNews();
    const watch = setInterval(() => {
      const trouble = checkConnection(this.live);
      if (trouble === this.#trouble) return;
      this.#trouble = trouble;
      onNews();
    }, CONNECTION_CHECK_MS);
    try {
      const verdict = await this.live.submit();
      if (verdict.status === "VERIFIED" && this.live.run.eligible) await this.#findPlace();
      this.verdict = verdict;
    } catch (error) {
      this.#error = error;
    }
    clearInterval(watch);
    onNews();
  }

  async #findPlace() {
    const { run } = this.live;
    const request = { board: run.board, aroundPlayerId: run.playerId, pageSize: 1 };
    try {
      const page = await client.getLeaderboard(request);
      this.place = { entry: page.entries[0], total: page.totalSize };
    } catch (error) {
      // The verdict stands without a rank.
      if (!(error instanceof CallError)) throw error;
    }
  }

  rankLine() {
    if (!this.place) return null;
    const { entry, total } = this.place;
    const key = entry.runId === this.live.run.runId ? "result.rank" : "result.bestStands";
    return element(
      "p",
      { class: "rank" },
      say(key, { rank: entry.rank, score: entry.score, total }),
    );
  }

  verdictLine() {
    /** @type {(tone: string, text: string) => HTMLElement} */
    const line = (tone, text) => element("p", { id: "verdict", class: tone }, text);
    if (this.#error) return line("bad", problemInWords(this.#error));
    if (!this.verdict) return line("muted", this.#trouble || say("result.sending"));
    const { tone, text } = verdictInWords(this.verdict, this.live.run);
    return line(tone, text);
  }
}

/**
 * @param {Verdict} verdict
 * @param {Run} run
 */
export function verdictInWords({ status, reason, pair }, { eligible }) {
  if (status === "HELD") return { tone: "", text: say("result.HELD") };
  if (status === "REJECTED") {
    return { tone: "bad", text: say("result.REJECTED", { why: rejectionInWords(reason, pair) }) };
  }
  const text = say("result.VERIFIED");
  return { tone: "good", text: eligible ? text : `${text} ${say("result.unranked")}` };
}
