// What a match is worth on the ladder.

/** @import { Ruleset } from "../engine/ruleset.js" */

/** @typedef {"easy" | "normal" | "strong"} Level */

/**
 * @typedef {object} LadderPoints
 * @property {number} total
 * @property {number} forSets
 * @property {number} forWin
 * @property {number} forChain
 * @property {number} percent What those three count.
 * @property {string} working Such as `(2×10 + 20 + 4×3) × 1.5 = 78`.
 */

/** @type {readonly Level[]} */
export const LEVELS = ["easy", "normal", "strong"];

const WHOLE = 100;

/**
 * @param {Ruleset} ruleset
 * @param {{setsWon: number, hasWon: boolean, longestChain: number}} seat
 * @param {Level | null} against The computer's level, if it has the other seat.
 * @returns {LadderPoints}
 */
export function ladderPoints(ruleset, { setsWon, hasWon, longestChain }, against) {
  const forSets = setsWon * ruleset.ladderSetPoints;
  const forWin = hasWon ? ruleset.ladderWinPoints : 0;
  const forSteps = longestChain * ruleset.ladderStepPoints;
  const forChain = Math.min(forSteps, ruleset.ladderChainLimit);
  const percent = against ? percentAgainst(ruleset, against) : WHOLE;
  const hundredths = (forSets + forWin + forChain) * percent;
  const total = Math.floor((hundredths + WHOLE / 2) / WHOLE);

  const steps = `${longestChain}×${ruleset.ladderStepPoints}`;
  const sum = [
    `${setsWon}×${ruleset.ladderSetPoints}`,
    ...(hasWon ? [forWin] : []),
    forChain < forSteps ? `min(${steps}, ${forChain})` : steps,
  ].join(" + ");
  const product = against ? `(${sum}) × ${percent / WHOLE}` : sum;
  const working = `${product} = ${hundredths / WHOLE}${hundredths % WHOLE ? ` → ${total}` : ""}`;
  return { total, forSets, forWin, forChain, percent, working };
}

/** @type {(ruleset: Ruleset, level: Level) => number} */
function percentAgainst(ruleset, level) {
  return {
    easy: ruleset.ladderEasyPercent,
    normal: ruleset.ladderNormalPercent,
    strong: ruleset.ladderStrongPercent,
  }[level];
}
