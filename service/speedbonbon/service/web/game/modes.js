/** The lobby's cards: one for each way to play. */

import { CallError } from "../lib/index.js";
import { PreviewView } from "../ui/board-view.js";
import { button, byId, element, fill, setText } from "../ui/dom.js";
import { client, knownPlayer } from "../ui/identity.js";
import { problemInWords } from "./problems.js";
import { say } from "./words.js";

/** @import { Mode, Runs } from "../lib/index.js" */

/**
 * @typedef {object} Offer What a card's button would do.
 * @property {string} [openRunId] A run to go on with, in place of a new one.
 * @property {string} [remark]
 */

/**
 * @typedef {object} Actions
 * @property {(mode: Mode) => unknown} start
 * @property {(runId: string) => unknown} resume
 * @property {(runId: string) => unknown} giveUp
 */

/** With the colours of each card's picture. @type {[Mode, number[]][]} */
const MODES = [
  ["endless", [0, 0, 0, 1]],
  ["daily", [1, 3, 1, 1]],
  ["practice", [2, 2, 3, 2]],
];

export class ModeCard {
  #runs;
  #actions;
  #title = element("h2");
  #about = element("p", { class: "muted" });
  #remark = element("strong", { role: "status" });
  #buttons = element("div", { class: "actions" });
  #refreshes = 0;

  /**
   * @param {Runs} runs
   * @param {Actions} actions
   */
  static showAll(runs, actions) {
    return MODES.map(([mode, colours]) => new ModeCard(mode, colours, runs, actions));
  }

  /**
   * @param {Mode} mode
   * @param {number[]} colours
   * @param {Runs} runs
   * @param {Actions} actions
   */
  constructor(mode, colours, runs, actions) {
    this.mode = mode;
    this.#runs = runs;
    this.#actions = actions;
    const picture = element("canvas", { class: "previews", "aria-hidden": "true" });
    const about = element("div", { class: "about" }, this.#about, this.#remark);
    const card = element("section", { id: `mode-${mode}`, class: "panel mode" });
    fill(card, picture, this.#title, about, this.#buttons);
    byId("modes").append(card);
    const pairs = [0, 2].map((at) => ({ pivot: colours[at], partner: colours[at + 1] }));
    new PreviewView(picture).draw(pairs);
  }

  /** @returns {Promise<boolean>} Whether a new run can start, on the terms that the card showed. */
  async refresh() {
    const { mode } = this;
    setText(this.#title, say(`mode.${mode}`));
    setText(this.#about, say(`about.${mode}`));
    const refresh = ++this.#refreshes;
    const { openRunId, remark = "" } = await this.#offer();
    const wasShown = remark === this.#remark.textContent;
    if (refresh === this.#refreshes) {
      setText(this.#remark, remark);
      this.#showButtons(openRunId);
    }
    return wasShown && !openRunId;
  }

  /** @param {string | undefined} openRunId */
  #showButtons(openRunId) {
    const { start, resume, giveUp } = this.#actions;
    const hadFocus = this.#buttons.contains(document.activeElement);
    const first = openRunId
      ? button(say("lobby.resume"), () => resume(openRunId), { class: "primary" })
      : button(say("lobby.play"), () => start(this.mode), { class: "primary" });
    first.setAttribute("aria-label", `${first.textContent}: ${this.#title.textContent}`);
    fill(this.#buttons, first, openRunId && button(say("lobby.giveUp"), () => giveUp(openRunId)));
    if (hadFocus) first.focus();
  }

  /** @returns {Promise<Offer>} */
  async #offer() {
    const { mode } = this;
    if (!(await knownPlayer())) return mode === "daily" ? { remark: say("daily.first") } : {};
    const saved = (await this.#runs.unfinished()).find(({ run }) => run.mode === mode);
    if (saved) {
      const { run, pairs, score } = saved;
      return { openRunId: run.runId, remark: say("lobby.unfinished", { count: pairs, score }) };
    }
    if (mode !== "daily") return {};
    try {
      const { eligible } = await client.startRun({ mode, witnessed: true, validateOnly: true });
      return { remark: say(eligible ? "daily.counts" : "daily.used") };
    } catch (error) {
      if (error instanceof CallError && error.reason === "DAILY_OPEN") {
        return { openRunId: error.details.run_id, remark: say("daily.open") };
      }
      return { remark: problemInWords(error) };
    }
  }
}
