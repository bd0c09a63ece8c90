// What a lesson asks for: so much of one measure.

import { CLASSIC_1 } from "../engine/ruleset.js";

/** @import { Chain } from "../engine/chain.js" */

/** @typedef {keyof typeof MEASURES} Measure */

/** @satisfies {Record<string, (chains: Chain[]) => number>} */
const MEASURES = {
  BONBONS_POPPED: (chains) => sum(chains.map((chain) => chain.popped)),
  CHAIN_STEPS: (chains) => Math.max(0, ...chains.map((chain) => chain.steps.length)),
  CANDY_SENT: (chains) =>
    Math.floor(sum(chains.map((chain) => chain.points)) / CLASSIC_1.candyPoints),
  CANDY_MELTED: (chains) => sum(chains.map((chain) => chain.melted)),
  ALL_CLEARS: (chains) => chains.filter((chain) => chain.isAllClear).length,
  COLOURS_AT_ONCE: (chains) => {
    const steps = chains.flatMap((chain) => chain.steps);
    const colours = steps.map((step) => new Set(step.groups.map((group) => group.colour)));
    return Math.max(0, ...colours.map(({ size }) => size));
  },
};

/**
 * How much of a measure the chains of an attempt have reached.
 * @param {Measure} measure
 * @param {Chain[]} chains
 */
export function measured(measure, chains) {
  return MEASURES[measure](chains);
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
