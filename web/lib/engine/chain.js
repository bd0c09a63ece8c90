// Groups pop, candy melts, the rest falls, and again: a chain and its score.

import { ROWS, neighbours } from "./board.js";

/** @import { Board } from "./board.js" */
/** @import { Cell, PieceAt } from "./pieces.js" */
/** @import { Ruleset } from "./ruleset.js" */

/** @typedef {{colour: number, cells: Cell[]}} Group Bonbons of one colour that are joined. */

/**
 * @typedef {object} Step What pops and melts at once.
 * @property {Board} board Before the step. The cells below are on this board.
 * @property {Board} boardAfter When the rest has fallen.
 * @property {Group[]} groups By colour, then by size.
 * @property {PieceAt[]} melted
 * @property {number} popped How many bonbons.
 * @property {{chain: number, group: number, colour: number}} bonuses
 * @property {number} multiplier The sum of the bonuses, and at least 1.
 * @property {number} points
 * @property {string} working Such as `4×10×6`.
 */

/**
 * @typedef {object} Chain
 * @property {Step[]} steps There may be none.
 * @property {Board} board What they leave.
 * @property {number} points Without those for an all clear.
 * @property {number} popped
 * @property {number} melted
 * @property {boolean} isAllClear
 * @property {string} working Such as `4×10×1 + 4×10×6`.
 */

/**
 * Pops and lets fall until the board is still.
 * @param {Board} board
 * @param {Ruleset} ruleset
 * @returns {Chain}
 */
export function resolve(board, ruleset) {
  /** @type {Step[]} */
  const steps = [];
  // Every step takes pieces away, so the board's size bounds this loop.
  for (let step; (step = stepOn(board, steps.length + 1, ruleset)); board = step.boardAfter) {
    steps.push(step);
  }
  return {
    steps,
    board,
    points: sum(steps.map((step) => step.points)),
    popped: sum(steps.map((step) => step.popped)),
    melted: sum(steps.map((step) => step.melted.length)),
    isAllClear: steps.length > 0 && board.isEmpty,
    working: steps.map((step) => step.working).join(" + "),
  };
}

/**
 * @param {Board} board
 * @param {number} number From 1.
 * @param {Ruleset} ruleset
 * @returns {Step | null}
 */
function stepOn(board, number, ruleset) {
  const groups = groupsOn(board)
    .filter((group) => group.cells.length >= ruleset.popSize)
    .sort((one, other) => one.colour - other.colour || one.cells.length - other.cells.length);
  if (groups.length === 0) return null;

  const popping = groups.flatMap((group) => group.cells);
  const melted = board
    .pieces()
    .filter((at) => at.piece.kind === "candy" && popping.some((cell) => touch(at, cell)));
  const surpluses = groups.map((group) => group.cells.length - ruleset.popSize);
  const bonuses = {
    chain: ruleset.chainBonusFactor * (number ** 2 - 1),
    group: sum(surpluses.map((surplus) => Math.min(surplus, ruleset.groupBonusLimit))),
    colour: ruleset.colourBonus * (new Set(groups.map((group) => group.colour)).size - 1),
  };
  const multiplier = Math.max(1, bonuses.chain + bonuses.group + bonuses.colour);
  return {
    board,
    boardAfter: board.without([...popping, ...melted]),
    groups,
    melted,
    popped: popping.length,
    bonuses,
    multiplier,
    points: popping.length * ruleset.bonbonPoints * multiplier,
    working: `${popping.length}×${ruleset.bonbonPoints}×${multiplier}`,
  };
}

/** @param {Board} board */
function groupsOn(board) {
  /** @type {Group[]} */
  const groups = [];
  const seen = new Set();
  /** @param {Cell} cell */
  const visitFirst = ({ column, row }) =>
    !seen.has(column * ROWS + row) && seen.add(column * ROWS + row);

  for (const { column, row, piece } of board.pieces()) {
    if (piece.kind !== "bonbon" || !visitFirst({ column, row })) continue;
    const cells = [{ column, row }];
    for (const cell of cells) {
      for (const near of neighbours(cell)) {
        const other = board.at(near);
        const isAlike = other?.kind === "bonbon" && other.colour === piece.colour;
        if (isAlike && visitFirst(near)) cells.push(near);
      }
    }
    groups.push({ colour: piece.colour, cells });
  }
  return groups;
}

/** @type {(one: Cell, other: Cell) => boolean} */
const touch = (one, other) =>
  Math.abs(one.column - other.column) + Math.abs(one.row - other.row) === 1;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
