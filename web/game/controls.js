/** What keys and fingers can ask of a game. */

/** @typedef {keyof typeof import("../lib/index.js").Key} Move */

/**
 * @typedef {object} Controls
 * @property {(move: Move) => void} move
 * @property {() => void} togglePause
 * @property {() => void} askAdvice
 * @property {() => boolean} isRunning
 * @property {() => number} pairsLocked
 */

export {};
