// A duel in a replay file.

import { toBase64, toHex } from "../bytes.js";
import { NEVER } from "../engine/ruleset.js";
import { MAX_LOG_BYTES } from "../replays/log.js";
import { choiceOf, logOf, seedOf, textAt, wholeNumberOf, wordOf } from "../replays/values.js";
import { CHOICES, SEATS, USUAL_HOUSE_RULES } from "./house-rules.js";
import { LEVELS } from "./ladder.js";

/** @import { HouseRules } from "./house-rules.js" */
/** @import { Contestant, DuelReplay } from "./verifier.js" */

/**
 * A match that names its ruleset by id, as a file and `GetDuel` do.
 * @typedef {Omit<DuelReplay, "ruleset"> & {ruleset: string, id?: string | number}} DuelRecord
 */

export const DUEL = "duel";

/** Five decide any match, but a set can count for nobody. */
const MAX_SETS = 100;
const MAX_STAKE = 2 ** 63;

/** @param {any} json The service's message has no mode. */
export function isDuel(json) {
  if (typeof json?.mode === "string") return wordOf(json.mode, "mode_") === DUEL;
  return (json?.mode ?? null) === null && json?.sets !== undefined;
}

/**
 * @param {any} json
 * @returns {Omit<DuelRecord, "id" | "ruleset">}
 * @throws {SyntaxError} Its message begins with the key.
 */
export function duelOf(json) {
  const claimedWinner = wholeNumberOf("claimed_winner", json.claimed_winner ?? json.claimedWinner);
  if (claimedWinner !== null && !SEATS.includes(claimedWinner)) {
    throw new SyntaxError("claimed_winner must be seat 0 or 1");
  }
  return {
    houseRules: within("house_rules", houseRulesOf, json.house_rules ?? json.houseRules ?? {}),
    seats: within("seats", seatsOf, json.seats ?? [{}, {}]),
    sets: within("sets", setsOf, json.sets),
    claimedWinner,
  };
}

/** @param {DuelRecord} duel */
export function duelAsJson({ id, ruleset, houseRules, seats, sets, claimedWinner }) {
  const rules = Object.entries(houseRules).map(([name, choice]) => [snakeCase(name), choice]);
  return {
    id,
    ruleset,
    mode: DUEL,
    house_rules: Object.fromEntries(rules),
    seats: seats.map(({ playerId, computer }) =>
      computer ? { computer } : { player_id: playerId || undefined },
    ),
    // The logs first: after damage, a reader would take an object that begins with a seed for a run.
    sets: sets.map(({ logs, seed }) => ({ logs: logs.map(toBase64), seed: toHex(seed) })),
    claimed_winner: claimedWinner ?? undefined,
  };
}

/** @type {<T>(key: string, read: (json: any) => T, json: unknown) => T} */
function within(key, read, json) {
  try {
    return read(json);
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    throw new SyntaxError(`${key}: ${cause.message}`, { cause });
  }
}

/** @type {(json: unknown) => HouseRules} */
function houseRulesOf(json) {
  const names = Object.keys(USUAL_HOUSE_RULES);
  const given = Object.entries(objectOf(json)).filter(([, value]) => value !== null);
  const chosen = given.map(([key, value]) => {
    const name = names.find((each) => key === each || key === snakeCase(each));
    // Unlike other keys, a misspelt one here would change the verdict.
    if (!name) throw new SyntaxError(`there is no house rule "${key}"`);
    return [name, houseRuleOf(name, value)];
  });
  return { ...USUAL_HOUSE_RULES, ...Object.fromEntries(chosen) };
}

/** @type {(name: string, value: unknown) => string | number} */
function houseRuleOf(name, value) {
  const [key, choices, word] = [snakeCase(name), CHOICES[name], wordOf(String(value), "heat_")];
  if (name === "ripeningPairs" && word === "never") return NEVER;
  if (choices) return choiceOf(key, name === "heat" ? word : wholeNumberOf(key, value), choices);
  const stake = wholeNumberOf(key, value) ?? 0;
  if (stake < 0 || stake > MAX_STAKE) throw new SyntaxError(`${key} is out of range`);
  return stake;
}

/** @type {(json: unknown) => Contestant[]} */
function seatsOf(json) {
  return listOf("seats", json, SEATS.length).map((item) => {
    const seat = objectOf(item);
    // A misspelt `computer` would change the ladder's points.
    if (Object.keys(seat).some((key) => !["player_id", "playerId", "computer"].includes(key))) {
      throw new SyntaxError("a seat has only a player_id or a computer");
    }
    const [playerId, level] = [seat.player_id ?? seat.playerId ?? "", seat.computer ?? null];
    if (typeof playerId !== "string") throw new SyntaxError("player_id must be a string");
    if (level === null) return { playerId, computer: null };
    if (playerId) throw new SyntaxError("a seat has a player_id or a computer, not both");
    const word = wordOf(textAt(seat, "computer"), "level_");
    return { playerId, computer: choiceOf("computer", word, LEVELS) };
  });
}

/** @type {(json: unknown) => DuelReplay["sets"]} */
function setsOf(json) {
  const sets = listOf("sets", json, 1, MAX_SETS).map((set) => ({
    seed: seedOf(textAt(set, "seed")),
    logs: listOf("logs", set.logs, SEATS.length).map((log) => logOf(textAt({ log }, "log"))),
  }));
  const size = sets.flatMap((set) => set.logs).reduce((sum, log) => sum + log.length, 0);
  if (size > MAX_LOG_BYTES) throw new SyntaxError(`the logs have over ${MAX_LOG_BYTES} bytes`);
  return sets;
}

/** @type {(what: string, json: unknown, least: number, most?: number) => any[]} */
function listOf(what, json, least, most = least) {
  if (Array.isArray(json) && json.length >= least && json.length <= most) return json;
  const count = least === most ? least : `${least} to ${most}`;
  throw new SyntaxError(`a list of ${count} ${what} is needed`);
}

/** @type {(json: unknown) => Record<string, unknown>} */
function objectOf(json) {
  if (typeof json === "object" && json !== null && !Array.isArray(json)) return { ...json };
  throw new SyntaxError("an object is needed");
}

/** @param {string} name */
function snakeCase(name) {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}
