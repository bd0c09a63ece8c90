// One board with its gauges.

import { BoardView, PreviewView } from "../ui/board-view.js";
import { element, fill, setText } from "../ui/dom.js";
import { formatNumber } from "../ui/i18n.js";
import { translate } from "./words.js";

/** @typedef {import("./timeline.js").Frame} Frame */

export class Screen {
  #caption = element("p", { class: "whose" });
  #board = new BoardView(element("canvas", { class: "board", role: "img", "data-label": "board" }));
  #previews = new PreviewView(element("canvas", { class: "previews" }));
  #gauges = {
    score: element("dd"),
    pair: element("dd"),
    heat: element("dd"),
    pendingCandy: element("dd"),
    inPlay: element("dd"),
    next: element("dd", {}, this.#previews.canvas),
    working: element("dd"),
  };
  #workingShown = "";

  constructor() {
    const rows = Object.entries(this.#gauges).map(([name, value]) => [name, gauge(name, value)]);
    /** @type {Record<string, HTMLElement>} By name, for a caller that arranges them otherwise. */
    this.rows = Object.fromEntries(rows);
    this.gauges = element("dl", { class: "gauges" }, ...Object.values(this.rows));
    this.element = element(
      "div",
      { class: "screen" },
      this.#caption,
      element("div", { class: "tray" }, this.#board.canvas),
      this.gauges,
    );
  }

  /** @param {import("../ui/dom.js").Child[]} words */
  caption(...words) {
    fill(this.#caption, ...words);
  }

  /** @param {Frame & {pendingCandy: number}} frame */
  draw(frame) {
    this.#board.draw(frame.scene);
    this.#previews.draw(frame.previews);
    const { score, pair, heat, pendingCandy, inPlay } = this.#gauges;
    setText(score, formatNumber(frame.score));
    setText(pair, `${formatNumber(frame.pair)} / ${formatNumber(frame.pairs)}`);
    setText(heat, formatNumber(frame.heat));
    setText(pendingCandy, formatNumber(frame.pendingCandy));
    setText(inPlay, timeInWords(frame.span));
    this.#drawWorking(frame.chain);
  }

  /** @param {Frame["chain"]} chain */
  #drawWorking(chain) {
    const terms = [...(chain?.steps ?? [])];
    if (chain?.allClearPoints) terms.push(translate("allClear", { points: chain.allClearPoints }));
    const sum = chain ? `${terms.join(" + ")} = ${formatNumber(chain.points)}` : "–";
    const title = chain && translate("chain", { count: chain.steps.length, pair: chain.pair });
    if (this.#workingShown === `${title}${sum}`) return;
    this.#workingShown = `${title}${sum}`;
    fill(this.#gauges.working, element("span", {}, sum), title && element("small", {}, title));
  }
}

/**
 * @param {string} name Also the phrase of its title.
 * @param {HTMLElement} value
 */
export function gauge(name, value) {
  const title = element("dt", { class: "caption", "data-text": name });
  return element("div", { "data-gauge": name }, title, value);
}

/** @param {Frame["span"]} span */
function timeInWords(span) {
  if (!span) return "–";
  const seconds = Math.round(span.pausedMs / 100) / 10;
  return translate(span.pausedMs ? "inPlay.paused" : "inPlay.ms", { ms: span.inPlayMs, seconds });
}
