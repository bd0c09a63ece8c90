import { readFileSync } from "node:fs";

import { CLASSIC_1, parseReplays } from "../lib/index.js";

export * from "../lib/index.js";

const RULESETS = [
  CLASSIC_1,
  {
    ...CLASSIC_1,
    id: "five-colours-1",
    colours: 5,
    ripeningPairs: 4,
    fallTimesMs: [700, 600, 500, 420, 350, 290, 240, 200, 160, 130, 100],
  },
];

/** @param {string} name */
export function frozenReplays(name) {
  const text = readFileSync(new URL(`../../tests/data/${name}.jsonl`, import.meta.url), "utf8");
  const lines = text.trim().split("\n");
  const runs = parseReplays(text).flatMap((record) => ("sets" in record ? [] : [record]));
  return runs.map((record, index) => ({
    ...record,
    ruleset: RULESETS.filter(({ id }) => id === record.ruleset)[0],
    expect: camelCased(lines[index]).expect,
  }));
}

/** @param {string} json */
function camelCased(json) {
  const keys = /"\w+":/g;
  return JSON.parse(json.replace(keys, (key) => key.replace(/_(.)/g, (_, c) => c.toUpperCase())));
}

/**
 * Whole numbers below a limit, the same on every run.
 * @param {number} seed
 */
export function dice(seed) {
  let state = seed;
  return (/** @type {number} */ limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
