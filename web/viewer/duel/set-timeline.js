// Both seats' timelines on the set's clock. A span begins whenever either gets a pair.

import { halves } from "../../ui/scene.js";
import { Timeline } from "../timeline.js";

/** @import { SetPlayback } from "../../lib/duel/playback.js" */
/** @import { DuelRejection } from "../../lib/index.js" */

/** @typedef {ReturnType<SetTimeline["frameAt"]>} SeatFrame */

export class SetTimeline {
  /** @type {SetTimeline | undefined} */
  previous;
  /** @type {SetTimeline | undefined} */
  next;
  #playback;
  #seats;

  /**
   * @param {SetPlayback} playback
   * @param {number} number From 1.
   * @param {DuelRejection | null} rejection The match's.
   */
  constructor(playback, number, rejection) {
    // A wrong claim names the pair that lost the match, and that pair is legal.
    const isHere = rejection?.set === number && rejection.reason !== "WINNER_MISMATCH";
    const fault = isHere ? rejection : null;
    this.#playback = playback;
    this.#seats = playback.seats.map(
      (track, seat) => new Timeline(track, fault?.seat === seat ? fault : null),
    );
    this.number = number;
    this.result = playback.result;
    this.hasFailedPair = Boolean(fault?.pair);
    /** By seat. */
    this.turns = playback.seats.map((track) => track.turns);

    const missedMs = fault?.reason === "UNFINISHED" && fault.pair ? fault.deadlineMs : 0;
    this.durationMs = Math.max(missedMs, ...this.#seats.map((each) => each.durationMs));
    this.spans = interleaved(
      this.#seats.flatMap((each) => each.spans),
      this.durationMs,
    );
  }

  /**
   * @param {number} seat
   * @param {number} timeMs
   * @param {boolean} isStill
   */
  frameAt(seat, timeMs, isStill) {
    const frame = this.#seats[seat].frameAt(timeMs, isStill);
    const { game } = frame.moment;
    // The log does not say where this pair went, so it waits at the entry.
    const isUnlogged = timeMs >= game.appearsAtMs && !this.#playback.seats[seat].lockOf(game.pairs);
    const [pair, falling] = [game.pair(), isUnlogged && game.fallingPair()];
    if (pair && falling) {
      frame.scene.falling = halves(pair, falling.cells);
      frame.previews = game.previews.flatMap((each) => each ?? []);
    }
    const candy = this.#playback.candyAt(seat, timeMs);
    return { ...frame, candy, pendingCandy: candy.arrived + candy.inFlight };
  }
}

/**
 * @param {{startMs: number, steps: number}[]} spans Of both seats.
 * @param {number} durationMs
 */
function interleaved(spans, durationMs) {
  /** @type {Map<number, number>} */
  const stepsByStart = new Map();
  for (const { startMs, steps } of spans) {
    stepsByStart.set(startMs, Math.max(steps, stepsByStart.get(startMs) ?? 0));
  }
  return [...stepsByStart]
    .sort(([one], [other]) => one - other)
    .map(([startMs, steps], index, all) => ({
      startMs,
      endMs: all[index + 1]?.[0] ?? durationMs,
      steps,
    }));
}
