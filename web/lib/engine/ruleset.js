// The numbers of the game. A ruleset is data, and its id stands for those numbers for ever.

/** @typedef {"endless" | "daily" | "practice"} Mode */
/** @typedef {Readonly<typeof classic>} Ruleset The fields of `GetRuleset`'s reply. */

/** @type {readonly Mode[]} */
export const MODES = ["endless", "daily", "practice"];

/** The value of `ripeningPairs` for candy that never ripens. */
export const NEVER = 0;

const classic = {
  id: "classic-1",
  colours: 4,
  previewPairs: 2,

  popSize: 4,
  bonbonPoints: 10,
  chainBonusFactor: 2,
  groupBonusLimit: 8,
  colourBonus: 3,
  allClearPoints: 2000,

  ripeningPairs: 3,
  wavePairs: 10,
  waveBaseCandy: 2,
  candyDropLimit: 24,

  endlessPairLimit: 10_000,
  dailyPairLimit: 100,
  practicePairLimit: 10_000,

  heatPairs: 15,
  fallTimesMs: [550, 470, 400, 340, 290, 245, 210, 180, 150, 130, 110, 95, 80, 70, 60],
  practiceFallMultiplier: 3,
  practiceFallDivisor: 2,

  restMs: 500,
  restRestarts: 8,
  entryDelayMs: 150,
  stepDelayMs: 450,
  candyDelayMs: 300,

  candyPoints: 120,
  gentleHeatMs: 60_000,
  normalHeatMs: 40_000,
  hotHeatMs: 25_000,

  ladderSetPoints: 10,
  ladderWinPoints: 20,
  ladderStepPoints: 3,
  ladderChainLimit: 30,
  ladderEasyPercent: 50,
  ladderNormalPercent: 100,
  ladderStrongPercent: 150,
};

/** @type {Ruleset} */
export const CLASSIC_1 = Object.freeze(classic);

/**
 * @param {Ruleset} ruleset
 * @param {Mode} mode
 */
export function pairLimit(ruleset, mode) {
  return ruleset[`${mode}PairLimit`];
}

/**
 * The time that a pair takes to fall one row.
 * @param {Ruleset} ruleset
 * @param {Mode} mode
 * @param {number} heat From 1.
 */
export function fallMs(ruleset, mode, heat) {
  const ms = ruleset.fallTimesMs[Math.min(heat, ruleset.fallTimesMs.length) - 1];
  if (mode !== "practice") return ms;
  return Math.floor((ms * ruleset.practiceFallMultiplier) / ruleset.practiceFallDivisor);
}

/**
 * A record from a file or from the server has only the ruleset's id, which is easily passed on.
 * @param {Ruleset} ruleset
 */
export function checkRuleset(ruleset) {
  if (ruleset?.id !== undefined) return;
  throw new TypeError(`a ruleset is CLASSIC_1 or from getRuleset, not ${JSON.stringify(ruleset)}`);
}
