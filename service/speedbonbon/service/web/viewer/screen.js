// One board with its gauges.

import { BoardView, PreviewView } from "../ui/board-view.js";
import { element, fill, setText } from "../ui/dom.js";
import { formatNumber } from "../ui/i18n.js";
import { translate } from "./words.js";

/** @typedef {import("./film.js").Frame} Frame */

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
  };
  #working = element("dd");
  #workingShown = "";

  constructor() {
    const rows = {
      ...this.#gauges,
      next: element("dd", {}, this.#previews.canvas),
      working: this.#working,
    };
    const gauges = Object.entries(rows).map(([name, value]) =>
      element(
        "div",
        { "data-gauge": name },
        element("dt", { class: "caption", "data-text": name }),
        value,
      ),
    );
    this.element = element(
      "div",
      { class: "screen" },
      this.#caption,
      element("div", { class: "tray" }, this.#board.canvas),
      element("dl", { class: "gauges" }, ...gauges),
    );
  }

  /** @param {import("../ui/dom.js").Child[]} words */
  caption(...words) {
    fill(this.#caption, ...words);
  }

  /** @param {Frame} frame */
  draw(frame) {
    this.#board.draw(frame.scene);
    this.#previews.draw(frame.previews);
    const { score, pair, heat, pendingCandy, inPlay } = this.#gauges;
    setText(score, formatNumber(frame.score));
    setText(pair, `${formatNumber(frame.pair)} / ${formatNumber(frame.pairs)}`);
    setText(heat, formatNumber(frame.heat));
    setText(pendingCandy, formatNumber(frame.pendingCandy));
    setText(inPlay, timeInWords(frame.take));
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
    fill(this.#working, element("span", {}, sum), title && element("small", {}, title));
  }
}

/** @param {Frame["take"]} take */
function timeInWords(take) {
  if (!take) return "–";
  const seconds = Math.round(take.pausedMs / 100) / 10;
  return translate(take.pausedMs ? "inPlay.paused" : "inPlay.ms", { ms: take.inPlayMs, seconds });
}
