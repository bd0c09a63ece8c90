import { Track } from "./track.js";
import { Verifier } from "./verifier.js";

/** @import { Turn } from "../engine/game.js" */
/** @import { LogEvent } from "./log.js" */
/** @import { Replay } from "./verifier.js" */

/**
 * A replay to look at, at any time and in any order. Of a rejected log it has the legal part.
 * @extends {Track<Turn>}
 */
export class Playback extends Track {
  /** @param {Replay} replay */
  constructor({ ruleset, mode, seed, log, claimedScore }) {
    const verifier = new Verifier(ruleset, mode, seed);
    const start = verifier.game;
    /** @type {Turn[]} */
    const turns = [];
    /** @type {LogEvent[][]} */
    const events = [[]];
    verifier.feed(log, (event, turn) => {
      events[turns.length].push(event);
      if (!turn) return;
      turns.push(turn);
      events.push([]);
    });
    super(start, verifier.kind, turns, events);
    this.outcome = verifier.finish(claimedScore);
  }
}
