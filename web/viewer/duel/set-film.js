// Both seats' footage on the set's clock. A take begins whenever either seat gets a pair.

import { halves } from "../../ui/scene.js";
import { Footage } from "../footage.js";

/** @import { SetPlayback } from "../../lib/duel/playback.js" */
/** @import { DuelRejection } from "../../lib/index.js" */

/** @typedef {ReturnType<SetFilm["frameAt"]>} SeatFrame */

export class SetFilm {
  /** @type {SetFilm | undefined} */
  previous;
  /** @type {SetFilm | undefined} */
  next;
  #playback;
  #footage;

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
    this.#footage = playback.seats.map(
      (track, seat) => new Footage(track, fault?.seat === seat ? fault : null),
    );
    this.number = number;
    this.result = playback.result;
    this.hasFailedPair = Boolean(fault?.pair);
    /** By seat. */
    this.turns = playback.seats.map((track) => track.turns);

    const missedMs = fault?.reason === "UNFINISHED" && fault.pair ? fault.deadlineMs : 0;
    this.durationMs = Math.max(missedMs, ...this.#footage.map((each) => each.durationMs));
    this.takes = interleaved(
      this.#footage.flatMap((each) => each.takes),
      this.durationMs,
    );
  }

  /**
   * @param {number} seat
   * @param {number} timeMs
   * @param {boolean} isStill
   */
  frameAt(seat, timeMs, isStill) {
    const frame = this.#footage[seat].frameAt(timeMs, isStill);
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
 * @param {{startMs: number, steps: number}[]} takes Of both seats.
 * @param {number} durationMs
 */
function interleaved(takes, durationMs) {
  /** @type {Map<number, number>} */
  const stepsByStart = new Map();
  for (const { startMs, steps } of takes) {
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
