// The place on a page where a run or a duel plays. Only one player is in it, and gets the keys.

import { element, fill } from "../ui/dom.js";
import { DuelPlayer } from "./duel/duel-player.js";
import { ReplayPlayer } from "./replay-player.js";

/** @import { MatchFilm } from "./duel/match-film.js" */
/** @import { Film } from "./film.js" */

export class Theatre {
  element = element("div");
  runPlayer = new ReplayPlayer();
  #duelPlayer = new DuelPlayer();

  /**
   * @param {Film} film
   * @param {Film} [beside]
   */
  showRun(film, beside) {
    this.clear();
    fill(this.element, this.runPlayer.element);
    this.runPlayer.show(film, beside);
  }

  /** @param {MatchFilm} match */
  showDuel(match) {
    this.clear();
    fill(this.element, this.#duelPlayer.element);
    this.#duelPlayer.show(match);
  }

  clear() {
    for (const { playhead } of [this.runPlayer, this.#duelPlayer]) playhead.pause();
    fill(this.element);
  }
}
