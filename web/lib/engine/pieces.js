// What lies on the board, and how a pair is put there. Colours are the numbers 0 to 4.

/** @typedef {{kind: "bonbon", colour: number}} Bonbon */
/** @typedef {{kind: "candy", colour: number | null, countdown: number}} Candy Without a colour it never ripens. */
/** @typedef {Bonbon | Candy} Piece */
/** @typedef {{pivot: number, partner: number}} Pair The two colours. */
/** @typedef {{column: number, row: number}} Cell From the left and from the bottom. */
/** @typedef {Cell & {piece: Piece}} PieceAt */
/** @typedef {{column: number, rotation: number}} Placement The pivot's column, and a `Rotation`. */

/** Where the partner is, seen from the pivot. */
export const Rotation = Object.freeze({ ABOVE: 0, RIGHT: 1, BELOW: 2, LEFT: 3 });

/** For each rotation, the columns and rows from the pivot to the partner. */
export const PARTNER_OFFSETS = [
  { columns: 0, rows: 1 },
  { columns: 1, rows: 0 },
  { columns: 0, rows: -1 },
  { columns: -1, rows: 0 },
];

/** @type {(colour: number) => Bonbon} */
export const bonbon = (colour) => ({ kind: "bonbon", colour });

/** @type {(colour: number | null, countdown: number) => Candy} */
export const candy = (colour, countdown) => ({ kind: "candy", colour, countdown });

/** @param {Placement} placement */
export function partnerColumn({ column, rotation }) {
  return column + PARTNER_OFFSETS[rotation].columns;
}

/**
 * What a piece is one pair later.
 * @param {Piece} piece
 * @returns {Piece}
 */
export function countedDown(piece) {
  if (piece.kind === "bonbon" || piece.colour === null) return piece;
  return piece.countdown === 1 ? bonbon(piece.colour) : candy(piece.colour, piece.countdown - 1);
}
