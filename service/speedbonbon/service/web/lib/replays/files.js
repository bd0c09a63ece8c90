// Replay files: JSON that holds all that it takes to verify a run.

import { fromBase64, fromHex, toBase64, toHex } from "../bytes.js";
import { SEED_BYTES } from "../engine/generators.js";
import { MODES } from "../engine/ruleset.js";
import { MAX_LOG_BYTES } from "./log.js";

/** @import { Replay } from "./verifier.js" */

/**
 * A replay that names its ruleset by id, as a file and `GetReplay` do.
 * @typedef {Omit<Replay, "ruleset"> & {ruleset: string, id?: string | number}} ReplayRecord
 */

/**
 * Reads one replay, an array of them, or one a line; also as protobuf's JSON writes them.
 * @param {string} text
 * @returns {ReplayRecord[]}
 * @throws {SyntaxError} It says what is wrong.
 */
export function parseReplays(text) {
  return jsonValues(text.trim()).map((record) => ({
    id: record?.id ?? undefined,
    ruleset: textAt(record, "ruleset").toLowerCase(),
    mode: modeOf(textAt(record, "mode")),
    seed: seedOf(textAt(record, "seed")),
    log: logOf(textAt(record, "log")),
    claimedScore: claimOf(record.claimed_score ?? record.claimedScore ?? null),
  }));
}

/**
 * One line of a replay file, which `speedbonbon verify` reads.
 * @param {ReplayRecord} replay
 */
export function formatReplay({ id, ruleset, mode, seed, log, claimedScore }) {
  const claim = claimedScore === null ? {} : { claimed_score: claimedScore };
  return JSON.stringify({ id, ruleset, mode, seed: toHex(seed), log: toBase64(log), ...claim });
}

/** @type {(text: string) => any[]} */
function jsonValues(text) {
  try {
    return [JSON.parse(text)].flat();
  } catch {
    return text.split(/\s*\n\s*/).map((line) => JSON.parse(line));
  }
}

/** @type {(record: any, key: string) => string} */
function textAt(record, key) {
  if (typeof record?.[key] !== "string") throw new SyntaxError(`a replay needs the text "${key}"`);
  return record[key].replace(/\s/g, "");
}

/** @param {string} text */
function modeOf(text) {
  const mode = MODES.find((name) => name === text.toLowerCase().replace(/^mode_/, ""));
  if (!mode) throw new SyntaxError(`mode must be one of ${MODES.join(", ")}`);
  return mode;
}

/** @param {string} text */
function seedOf(text) {
  // Only with its padding, or a hex seed cut short could pass for base64.
  if (/^[\w+/-]{22}==$/.test(text)) return fromBase64(text);
  if (/^(0x)?[0-9a-f]{32}$/i.test(text)) return fromHex(text.slice(-2 * SEED_BYTES));
  throw new SyntaxError(`seed must be ${2 * SEED_BYTES} hex digits`);
}

/** @param {string} text */
function logOf(text) {
  let log;
  try {
    log = fromBase64(text);
  } catch (cause) {
    throw new SyntaxError("log is not valid base64", { cause });
  }
  if (log.length > MAX_LOG_BYTES) throw new SyntaxError(`log has over ${MAX_LOG_BYTES} bytes`);
  return log;
}

/** @param {unknown} value */
function claimOf(value) {
  if (value === null) return null;
  // Protobuf's JSON writes 64-bit numbers as strings.
  if (Number.isInteger(value) || (typeof value === "string" && /^-?\d+$/.test(value))) {
    return Number(value);
  }
  throw new SyntaxError("claimed_score must be a whole number");
}
