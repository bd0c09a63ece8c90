// Replay files: JSON that holds all that it takes to verify a run or a duel.

import { toBase64, toHex } from "../bytes.js";
import { DUEL, duelAsJson, duelOf, isDuel } from "../duel/records.js";
import { MODES } from "../engine/ruleset.js";
import { choiceOf, logOf, seedOf, textAt, wholeNumberOf, wordOf } from "./values.js";

/** @import { DuelRecord } from "../duel/records.js" */
/** @import { DuelReplay } from "../duel/verifier.js" */
/** @import { Replay } from "./verifier.js" */

/**
 * A replay that names its ruleset by id, as a file and `GetReplay` do.
 * @typedef {Omit<Replay, "ruleset"> & {ruleset: string, id?: string | number}} ReplayRecord
 */

/**
 * Reads one replay, an array of them, or one a line; also as protobuf's JSON writes them.
 * @param {string} text
 * @returns {(ReplayRecord | DuelRecord)[]} Only a duel has `sets`.
 * @throws {SyntaxError} It says what is wrong.
 */
export function parseReplays(text) {
  return jsonValues(text.trim()).map((json) => ({
    id: json?.id ?? undefined,
    ruleset: textAt(json, "ruleset").toLowerCase(),
    ...(isDuel(json) ? duelOf(json) : runOf(json)),
  }));
}

/**
 * One line of a replay file, which `speedbonbon verify` reads.
 * @param {ReplayRecord | DuelRecord | Replay | DuelReplay} replay With its ruleset, or that one's id.
 */
export function formatReplay(replay) {
  const { ruleset } = replay;
  const record = { ...replay, ruleset: typeof ruleset === "string" ? ruleset : ruleset.id };
  return JSON.stringify("sets" in record ? duelAsJson(record) : runAsJson(record));
}

/** @type {(text: string) => any[]} */
function jsonValues(text) {
  try {
    return [JSON.parse(text)].flat();
  } catch {
    return text.split(/\s*\n\s*/).map((line) => JSON.parse(line));
  }
}

/** @param {any} json */
function runOf(json) {
  return {
    mode: choiceOf("mode", wordOf(textAt(json, "mode"), "mode_"), MODES, DUEL),
    seed: seedOf(textAt(json, "seed")),
    log: logOf(textAt(json, "log")),
    claimedScore: wholeNumberOf("claimed_score", json.claimed_score ?? json.claimedScore),
  };
}

/** @param {ReplayRecord} replay */
function runAsJson({ id, ruleset, mode, seed, log, claimedScore }) {
  const claim = claimedScore === null ? {} : { claimed_score: claimedScore };
  return { id, ruleset, mode, seed: toHex(seed), log: toBase64(log), ...claim };
}
