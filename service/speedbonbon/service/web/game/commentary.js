/** Messages and sounds, each at the moment at which the board shows its cause. */

import { byId, element, fill, setText } from "../ui/dom.js";
import { isInDanger, phaseOf } from "../ui/scene.js";
import { playSound } from "./sound.js";
import { say } from "./words.js";

/** @import { Moment, Turn } from "../lib/index.js" */

const BANNER_MS = 1100;

export class Commentary {
  #told = "";
  #bannerEndsMs = 0;

  constructor() {
    fill(byId("message"));
  }

  /** @param {Moment} moment */
  follow({ lastTurn, nowMs }) {
    if (nowMs >= this.#bannerEndsMs) setText(byId("banner"), "");
    if (!lastTurn) return;
    const { name, steps } = phaseOf(lastTurn, nowMs);
    const event = `${lastTurn.game.pairs} ${name} ${steps}`;
    if (event === this.#told) return;
    this.#told = event;
    if (name === "landing") playSound("lock");
    else if (name === "candy") playSound("candy");
    else if (name === "still") this.#sumUp(lastTurn, nowMs);
    else {
      playSound("pop", steps);
      if (steps > 1) this.#announce(say("message.chain", { steps }), nowMs);
    }
  }

  /**
   * @param {Turn} turn
   * @param {number} nowMs
   */
  #sumUp({ chain, before, game }, nowMs) {
    const lines = [];
    const steps = chain.steps.length;
    if (steps) {
      const title = steps > 1 ? say("message.chain", { steps }) : say("message.pop");
      lines.push(`${title}:`, workingInWords(chain));
    }
    if (chain.isAllClear) {
      lines.push(say("message.bonus", { points: game.ruleset.allClearPoints }));
      this.#announce(say("message.allClear"), nowMs);
      playSound("allClear");
    }
    if (game.heat > before.heat) {
      lines.push(say("message.heat", { heat: game.heat }));
      playSound("heat");
    }
    if (isInDanger(game) && !game.ending) {
      lines.push(say("message.danger"));
      if (!isInDanger(before)) playSound("warning");
    }
    if (lines.length || isInDanger(before)) setText(byId("message"), lines.join("\n"));
  }

  /**
   * @param {string} text
   * @param {number} nowMs
   */
  #announce(text, nowMs) {
    fill(byId("banner"), element("span", {}, text));
    this.#bannerEndsMs = nowMs + BANNER_MS;
  }
}

/** @param {Turn["chain"]} chain */
export function workingInWords({ working, points }) {
  return say("message.working", { working, points });
}
