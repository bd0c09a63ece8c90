// The place on a page where a run or a duel plays. Only one player is in it, and gets the keys.

import { element, fill } from "../ui/dom.js";
import { DuelPlayer } from "./duel/duel-player.js";
import { ReplayPlayer } from "./replay-player.js";

/** @import { MatchTimeline } from "./duel/match-timeline.js" */
/** @import { RunTimeline } from "./run-timeline.js" */

export class ReplayArea {
  element = element("div");
  runPlayer = new ReplayPlayer();
  #duelPlayer = new DuelPlayer();

  /**
   * @param {RunTimeline} timeline
   * @param {RunTimeline} [beside]
   */
  showRun(timeline, beside) {
    this.clear();
    fill(this.element, this.runPlayer.element);
    this.runPlayer.show(timeline, beside);
  }

  /** @param {MatchTimeline} match */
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
