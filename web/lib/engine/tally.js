/** @import { Chain } from "./chain.js" */

/**
 * @typedef {object} Tally The totals of a run so far.
 * @property {number[]} chains Entry `i` counts the turns with `i + 1` steps.
 * @property {number} popped
 * @property {number} melted
 * @property {number} ripened
 * @property {number} allClears
 */

/** @returns {Tally} */
export function emptyTally() {
  return { chains: [], popped: 0, melted: 0, ripened: 0, allClears: 0 };
}

/**
 * @param {Tally} tally
 * @param {Chain} chain
 * @param {number} ripened
 * @returns {Tally}
 */
export function tallyAfter(tally, chain, ripened) {
  const steps = chain.steps.length;
  return {
    chains: Array.from(
      { length: Math.max(tally.chains.length, steps) },
      (_, index) => (tally.chains[index] ?? 0) + Number(index + 1 === steps),
    ),
    popped: tally.popped + chain.popped,
    melted: tally.melted + chain.melted,
    ripened: tally.ripened + ripened,
    allClears: tally.allClears + Number(chain.isAllClear),
  };
}
