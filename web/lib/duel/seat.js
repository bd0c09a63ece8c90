// One side of a set: its board, and the candy that it makes and gets.

import { Playfield } from "../engine/playfield.js";

/** @import { Source } from "../engine/generators.js" */
/** @import { Placement } from "../engine/pieces.js" */
/** @import { Move } from "../engine/playfield.js" */
/** @import { Ruleset } from "../engine/ruleset.js" */

/** @typedef {{pieces: number, arrivesAtMs: number}} Parcel What is left of the candy of one chain. */

/**
 * A chain's candy first cancels what is on its way, and the rest is sent. An all clear then wipes
 * what is still on its way.
 * @typedef {Move<Seat> & {candyCancelled: number, candySent: number, candyWiped: number}} SeatTurn
 */

/** A seat between two pairs. Its ruleset has the house rules in it. */
export class Seat extends Playfield {
  /** @type {Parcel[]} Oldest first. */
  incoming = [];
  candyTotals = { candySent: 0, candyCancelled: 0, candyWiped: 0, candyDropped: 0 };

  /**
   * @param {Ruleset} ruleset
   * @param {number} heatMs The time from one heat to the next.
   * @param {Source} source
   */
  constructor(ruleset, heatMs, source) {
    super(ruleset, source);
    this.heatMs = heatMs;
  }

  /** @override */
  get heat() {
    return 1 + Math.floor(this.appearsAtMs / this.heatMs);
  }

  /** The points that have not made candy yet. */
  get remainder() {
    return this.score % this.ruleset.candyPoints;
  }

  /** In flight or arrived. */
  get candyOnItsWay() {
    return this.candyArrived(Infinity);
  }

  /** @param {number} atMs */
  candyArrived(atMs) {
    const arrived = this.incoming.filter((parcel) => parcel.arrivesAtMs <= atMs);
    return arrived.reduce((sum, parcel) => sum + parcel.pieces, 0);
  }

  /** @param {Parcel} parcel */
  receiving(parcel) {
    return parcel.pieces ? this.#with({ incoming: [...this.incoming, parcel] }) : this;
  }

  /**
   * Locks the next pair.
   * @param {Placement} placement
   * @param {number} atMs
   * @returns {SeatTurn}
   */
  play(placement, atMs) {
    const { move, changes } = this.settle(placement, atMs, this.candyArrived(atMs));
    const { chain, candyDropped } = move;
    const made = Math.floor((this.remainder + chain.points) / this.ruleset.candyPoints);
    const candyCancelled = Math.min(made, this.candyOnItsWay);
    const candySent = made - candyCancelled;
    const candyWiped = chain.isAllClear ? this.candyOnItsWay - candyCancelled : 0;

    const totals = this.candyTotals;
    const game = this.#with({
      ...changes,
      score: this.score + chain.points,
      // Candy arrives in the order in which it was sent, so the oldest is also what falls.
      incoming: withoutOldest(this.incoming, candyCancelled + candyWiped + candyDropped),
      candyTotals: {
        candySent: totals.candySent + candySent,
        candyCancelled: totals.candyCancelled + candyCancelled,
        candyWiped: totals.candyWiped + candyWiped,
        candyDropped: totals.candyDropped + candyDropped,
      },
    });
    const { points } = chain;
    return { ...move, before: this, points, candyCancelled, candySent, candyWiped, game };
  }

  /** @type {(changes: Partial<Seat>) => Seat} */
  #with(changes) {
    return Object.assign(new Seat(this.ruleset, this.heatMs, this.source), this, changes);
  }
}

/** @type {(parcels: Parcel[], count: number) => Parcel[]} */
function withoutOldest(parcels, count) {
  return parcels.flatMap(({ pieces, arrivesAtMs }) => {
    const taken = Math.min(count, pieces);
    count -= taken;
    return taken < pieces ? [{ pieces: pieces - taken, arrivesAtMs }] : [];
  });
}
