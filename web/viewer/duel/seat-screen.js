// One seat's board, with the candy that it gets and makes.

import { COLUMNS } from "../../lib/index.js";
import { element, fill, setText } from "../../ui/dom.js";
import { formatNumber } from "../../ui/i18n.js";
import { Screen, gauge } from "../screen.js";
import { translate } from "../words.js";

/** @import { SeatFrame } from "./set-timeline.js" */

/** The bar is full at this much candy. */
const MOST_CANDY_SHOWN = 5 * COLUMNS;

export class SeatScreen extends Screen {
  #arrived = element("span", { class: "arrived" });
  #inFlight = element("span", { class: "in-flight" });
  #incoming = element("span");
  #saved = element("span", { class: "saved" });
  #towards = element("span");
  #made = element("dd", { class: "made" });

  constructor() {
    super();
    const { score, pair, heat, next, working } = this.rows;
    const candy = [
      gauge("pendingCandy", element("dd", {}, bar(this.#arrived, this.#inFlight), this.#incoming)),
      gauge("towards", element("dd", {}, bar(this.#saved), this.#towards)),
    ];
    fill(this.gauges, score, pair, heat, next, ...candy);
    working.append(this.#made);
    /** It needs more width than there is beside the board. */
    this.lastChain = element("div", { class: "last-chain" }, element("dl", {}, working));
  }

  /**
   * @override
   * @param {SeatFrame} frame
   */
  draw(frame) {
    super.draw(frame);
    const { arrived, inFlight } = frame.candy;
    stretch(this.#arrived, arrived / MOST_CANDY_SHOWN);
    stretch(this.#inFlight, inFlight / MOST_CANDY_SHOWN);
    setText(this.#incoming, translate("incoming.parts", { arrived, inFlight }));

    const { candyPoints } = frame.moment.game.ruleset;
    const points = frame.score % candyPoints;
    stretch(this.#saved, points / candyPoints);
    setText(this.#towards, translate("towards.points", { points, needed: candyPoints }));
    // Until the last step pops, the sum above is not yet the one that makes the candy.
    const { chain } = frame;
    const isSummed = chain && chain.steps.length === chain.turn.chain.steps.length;
    setText(this.#made, isSummed ? candyWorking(chain.turn) : "");
  }
}

/** @param {import("../../lib/duel/seat.js").SeatTurn} turn */
function candyWorking({ before, points, candyCancelled, candySent, candyWiped }) {
  const [kept, scored] = [before.remainder, points].map(formatNumber);
  const sum = before.remainder ? `(${kept} + ${scored})` : scored;
  const each = before.ruleset.candyPoints;
  const working = translate("made.working", { sum, each, count: candyCancelled + candySent });
  const uses = Object.entries({ cancelled: candyCancelled, sent: candySent, wiped: candyWiped })
    .filter(([, count]) => count)
    .map(([use, count]) => translate(`made.${use}`, { count }));
  return uses.length ? `${working}: ${uses.join(", ")}` : working;
}

/** @param {HTMLElement[]} parts */
function bar(...parts) {
  return element("span", { class: "bar", "aria-hidden": "true" }, ...parts);
}

/**
 * @param {HTMLElement} part
 * @param {number} share
 */
function stretch(part, share) {
  part.style.width = `${100 * Math.min(1, share)}%`;
}
