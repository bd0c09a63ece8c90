import { Rotation, bonbon, candy, countedDown, partnerColumn } from "./pieces.js";
import { CLASSIC_1 } from "./ruleset.js";

/** @import { Cell, Pair, Piece, PieceAt, Placement } from "./pieces.js" */

export const COLUMNS = 6;
export const ROWS = 12;
export const ENTRY_COLUMN = 2;
export const ENTRY_ROW = ROWS - 1;

const EMPTY = ".";
const BONBONS = "ABCDE";
const CANDIES = "abcde";
const PLAIN_CANDY = "#";

/**
 * The four cells that touch this one. They may be off the board.
 * @param {Cell} cell
 * @returns {Cell[]}
 */
export function neighbours({ column, row }) {
  return [
    { column: column - 1, row },
    { column: column + 1, row },
    { column, row: row - 1 },
    { column, row: row + 1 },
  ];
}

/** Six columns of pieces, of which none floats. A board never changes. */
export class Board {
  /** @param {readonly (readonly Piece[])[]} columns Each from the bottom up. */
  constructor(columns = Array.from({ length: COLUMNS }, () => [])) {
    this.columns = columns;
  }

  /**
   * Reads rows as `rows` gives them. Empty top rows are optional.
   * @param {readonly string[]} rows
   * @throws {RangeError} If they show no possible board.
   */
  static parse(rows, ripeningPairs = CLASSIC_1.ripeningPairs) {
    if (rows.length > ROWS || rows.some((row) => row.length !== COLUMNS)) {
      throw new RangeError(`a board has at most ${ROWS} rows of ${COLUMNS} cells`);
    }
    const stacks = Array.from({ length: COLUMNS }, (_, column) =>
      rows.map((row) => row[column]).reverse(),
    );
    return new Board(
      stacks.map((symbols) => {
        while (symbols.at(-1) === EMPTY) symbols.pop();
        return symbols.map((symbol) => pieceOf(symbol, ripeningPairs));
      }),
    );
  }

  /** The board as text, top row first. */
  rows() {
    return Array.from({ length: ROWS }, (_, fromTop) =>
      this.columns.map((pieces) => symbolOf(pieces[ROWS - 1 - fromTop])).join(""),
    );
  }

  /**
   * @param {Cell} cell
   * @returns {Piece | null}
   */
  at({ column, row }) {
    return this.columns[column]?.[row] ?? null;
  }

  /** @returns {PieceAt[]} */
  pieces() {
    const all = [];
    for (const [column, pieces] of this.columns.entries()) {
      for (const [row, piece] of pieces.entries()) all.push({ column, row, piece });
    }
    return all;
  }

  /** @param {number} column */
  height(column) {
    return this.columns[column].length;
  }

  get isEmpty() {
    return this.columns.every((pieces) => pieces.length === 0);
  }

  get entryIsOccupied() {
    return this.height(ENTRY_COLUMN) > ENTRY_ROW;
  }

  /**
   * Whether both halves are on the board, with no full column between the entry and them.
   * @param {Placement} placement
   */
  canReach(placement) {
    const ends = [ENTRY_COLUMN, placement.column, partnerColumn(placement)];
    const [left, right] = [Math.min(...ends), Math.max(...ends)];
    const way = this.columns.slice(left, right + 1);
    return left >= 0 && right < COLUMNS && way.every((pieces) => pieces.length < ROWS);
  }

  /**
   * Where each half would come to lie. One whose row is `ROWS` or more would be lost.
   * @param {Placement} placement
   * @returns {{pivot: Cell, partner: Cell}}
   */
  landing(placement) {
    /** @type {(column: number, isUpper: boolean) => Cell} */
    const onTop = (column, isUpper) => ({ column, row: this.height(column) + Number(isUpper) });
    return {
      pivot: onTop(placement.column, placement.rotation === Rotation.BELOW),
      partner: onTop(partnerColumn(placement), placement.rotation === Rotation.ABOVE),
    };
  }

  /**
   * Lets each piece fall into its column. One that finds the column full is lost.
   * @param {{column: number, piece: Piece}[]} falling
   */
  withPieces(falling) {
    const columns = [...this.columns];
    /** @type {PieceAt[]} */
    const landed = [];
    for (const { column, piece } of falling) {
      const row = columns[column].length;
      if (row === ROWS) continue;
      columns[column] = [...columns[column], piece];
      landed.push({ column, row, piece });
    }
    return { board: new Board(columns), landed };
  }

  /**
   * Lets each half fall into its column, the lower one first.
   * @param {Pair} pair
   * @param {Placement} placement
   */
  withPair(pair, placement) {
    const pivot = { column: placement.column, piece: bonbon(pair.pivot) };
    const partner = { column: partnerColumn(placement), piece: bonbon(pair.partner) };
    const partnerIsLower = placement.rotation === Rotation.BELOW;
    return this.withPieces(partnerIsLower ? [partner, pivot] : [pivot, partner]);
  }

  /**
   * Takes pieces away, and lets the rest fall.
   * @param {Cell[]} cells
   */
  without(cells) {
    return new Board(
      this.columns.map((pieces, column) =>
        pieces.filter((_, row) => !cells.some((at) => at.column === column && at.row === row)),
      ),
    );
  }

  /** Counts every candy down by one, and tells which became bonbons. */
  ripened() {
    const board = new Board(this.columns.map((pieces) => pieces.map(countedDown)));
    return { board, ripe: board.pieces().filter((at) => at.piece.kind !== this.at(at)?.kind) };
  }
}

/** @param {Piece | undefined} piece */
function symbolOf(piece) {
  if (!piece) return EMPTY;
  if (piece.colour === null) return PLAIN_CANDY;
  return (piece.kind === "bonbon" ? BONBONS : CANDIES)[piece.colour];
}

/**
 * @param {string} symbol
 * @param {number} ripeningPairs
 */
function pieceOf(symbol, ripeningPairs) {
  if (symbol === PLAIN_CANDY) return candy(null, 0);
  if (BONBONS.includes(symbol)) return bonbon(BONBONS.indexOf(symbol));
  if (CANDIES.includes(symbol)) return candy(CANDIES.indexOf(symbol), ripeningPairs);
  throw new RangeError(symbol === EMPTY ? "a piece floats" : `"${symbol}" is no cell`);
}
