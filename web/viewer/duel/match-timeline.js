// A match, with one timeline for each set that can be played.

import { setsWon } from "../../lib/duel/result.js";
import { DuelPlayback } from "../../lib/index.js";
import { SetTimeline } from "./set-timeline.js";

/** @import { Duel, DuelReplay } from "../../lib/index.js" */

export class MatchTimeline {
  /**
   * @param {DuelReplay} replay
   * @param {Duel} [stored] What the server knows of it.
   */
  constructor(replay, stored) {
    const { outcome, sets } = new DuelPlayback(replay);
    const rejection = outcome.valid ? null : outcome.rejection;
    this.replay = replay;
    this.stored = stored;
    this.result = outcome.valid ? outcome.result : null;
    this.rejection = rejection;
    this.sets = sets.map((set, index) => new SetTimeline(set, index + 1, rejection));
    this.sets.forEach((set, index) => {
      set.previous = this.sets[index - 1];
      set.next = this.sets[index + 1];
    });
  }

  /** @param {number} count Of the sets, from the first. */
  setsWonAfter(count) {
    return setsWon(this.sets.slice(0, count).flatMap((set) => set.result ?? []));
  }
}
