/** The computer's advice for the pair in play. */

import { byId, setText } from "../ui/dom.js";
import { client } from "../ui/identity.js";
import { halves } from "../ui/scene.js";
import { workingInWords } from "./commentary.js";
import { problemInWords } from "./problems.js";
import { WORDS, say } from "./words.js";

/** @import { Advice, Game, LiveRun, Moment } from "../lib/index.js" */

export class Advisor {
  /** The position that was asked about. An answer holds for no other. @type {Game | null} */
  #game = null;
  /** @type {Advice | null} */
  #advice = null;
  /** @type {() => string} */
  #words = () => "";

  /** @param {LiveRun} live */
  async ask({ run, recorder: { game, log } }) {
    if (run.mode !== "practice" || (game === this.#game && this.#advice)) return;
    [this.#game, this.#advice, this.#words] = [game, null, () => ""];
    try {
      const advice = await client.getAdvice({ runId: run.runId, log });
      if (game !== this.#game) return;
      const { chain } = game.play(advice, game.appearsAtMs);
      this.#advice = advice;
      this.#words = () =>
        chain.steps.length ? `${reason(advice)}\n${workingInWords(chain)}` : reason(advice);
    } catch (error) {
      const problem = problemInWords(error);
      if (game === this.#game) this.#words = () => problem;
    }
  }

  /**
   * Shows the reason, and gives the marks for the board.
   *
   * @param {Moment} moment
   */
  show({ game, falling }) {
    const pair = falling && game === this.#game && game.pair();
    setText(byId("advice"), pair ? this.#words() : "");
    return pair && this.#advice ? halves(pair, game.board.landing(this.#advice)) : [];
  }
}

/** @param {Advice} advice */
function reason({ motive, steps, message }) {
  const key = `advice.${motive}`;
  return key in WORDS.en ? say(key, { steps, count: steps }) : message;
}
