// The move log, format 1: events to bytes and back. It knows nothing of the rules.

import { joined } from "../bytes.js";
import { COLUMNS } from "../engine/board.js";

/** @import { Placement } from "../engine/pieces.js" */

/** @typedef {"placement" | "input"} LogKind */
/** @typedef {{type: "press", atMs: number, key: number}} Press */
/** @typedef {{type: "pause", atMs: number, lengthMs: number}} Pause */
/** @typedef {{type: "lock", atMs: number, placement: Placement}} Lock */
/** @typedef {Press | Pause | Lock} LogEvent */
/** @typedef {keyof typeof DAMAGES} Damage */

export const MAX_LOG_BYTES = 2 * 1024 * 1024;

const MAX_NUMBER_BYTES = 4;
export const MAX_NUMBER = 2 ** (7 * MAX_NUMBER_BYTES) - 1;

const MAGIC = [0x53, 0x42, 0x01];
/** @type {LogKind[]} In the order of the header's last byte. */
export const KINDS = ["placement", "input"];
const CODES = 8;
const PAUSE_CODE = 6;
const LOCK_CODE = 7;
const ROTATIONS = 4;

const DAMAGES = {
  SHORT_HEADER: "the header is missing or cut short",
  WRONG_HEADER: "the header is not that of a move log in format 1",
  SHORT_EVENT: "the last event is cut short",
  PADDED_NUMBER: "a number is not in its shortest form",
  LONG_NUMBER: `a number is longer than ${MAX_NUMBER_BYTES} bytes`,
  KEY_IN_PLACEMENT_LOG: "a placement log holds a key press",
  NO_SUCH_COLUMN: "a lock names no column of the board",
};

export class MalformedLog extends Error {
  /**
   * @param {number} offset Where the broken header or event begins.
   * @param {Damage} damage
   */
  constructor(offset, damage) {
    super(`The move log is damaged at byte ${offset}: ${DAMAGES[damage]}.`);
    this.name = "MalformedLog";
    this.offset = offset;
    this.damage = damage;
  }
}

/**
 * @param {LogKind} kind
 * @param {Iterable<LogEvent>} events
 * @returns {Uint8Array}
 * @throws {RangeError} For an event that the format cannot hold.
 */
export function encodeLog(kind, events) {
  const log = [...MAGIC, below(KINDS.length, KINDS.indexOf(kind), "kind of log")];
  let previousMs = 0;
  for (const event of events) {
    log.push(...encodeEvent(event, previousMs));
    previousMs = event.atMs;
  }
  return Uint8Array.from(log);
}

/**
 * @param {LogEvent} event
 * @param {number} previousMs
 * @returns {number[]}
 */
export function encodeEvent(event, previousMs) {
  const shiftedDt = below((MAX_NUMBER + 1) / CODES, event.atMs - previousMs, "time step") * CODES;
  switch (event.type) {
    case "press":
      return leb128(shiftedDt + below(PAUSE_CODE, event.key, "key"));
    case "pause": {
      const lengthMs = below(MAX_NUMBER + 1, event.lengthMs, "length of a pause");
      return [...leb128(shiftedDt + PAUSE_CODE), ...leb128(lengthMs)];
    }
    case "lock": {
      const column = below(COLUMNS, event.placement.column, "column");
      const rotation = below(ROTATIONS, event.placement.rotation, "rotation");
      return [...leb128(shiftedDt + LOCK_CODE), column * ROTATIONS + rotation];
    }
  }
}

/** @type {(limit: number, number: number, what: string) => number} */
function below(limit, number, what) {
  if (Number.isInteger(number) && number >= 0 && number < limit) return number;
  throw new RangeError(`a log cannot hold this ${what}: ${number}`);
}

/** @param {number} number */
function leb128(number) {
  const bytes = [];
  for (; number >= 0x80; number >>= 7) bytes.push(0x80 | (number & 0x7f));
  return [...bytes, number];
}

/**
 * @param {Uint8Array} log
 * @throws {MalformedLog}
 */
export function decodeLog(log) {
  const decoder = new Decoder();
  const events = [...decoder.feed(log)];
  return { kind: decoder.finish(), events };
}

class EndOfChunk extends Error {}

/** Reads a log in chunks that may end anywhere. */
export class Decoder {
  /** @type {LogKind | null} */
  kind = null;
  /** The log's length up to and including the header or event that was read last. */
  decodedSize = 0;
  #atMs = 0;
  /** @type {Uint8Array} */
  #undecoded = new Uint8Array();
  #next = 0;

  /**
   * Yields the events that `data` completes.
   * @param {Uint8Array} data
   * @throws {MalformedLog}
   */
  *feed(data) {
    this.#undecoded = joined(this.#undecoded, data);
    this.#next = 0;
    try {
      this.kind ??= this.#taken(this.#header());
      while (this.#undecoded.length > 0) {
        const event = this.#taken(this.#event());
        this.#atMs = event.atMs;
        yield event;
      }
    } catch (error) {
      if (!(error instanceof EndOfChunk)) throw error;
    }
  }

  /** @throws {MalformedLog} If the log cannot end here. */
  finish() {
    if (this.kind === null) throw this.#malformed("SHORT_HEADER");
    if (this.#undecoded.length > 0) throw this.#malformed("SHORT_EVENT");
    return this.kind;
  }

  /**
   * @template T
   * @param {T} read
   */
  #taken(read) {
    this.decodedSize += this.#next;
    this.#undecoded = this.#undecoded.subarray(this.#next);
    this.#next = 0;
    return read;
  }

  #header() {
    const matches = MAGIC.map((byte) => this.#byte() === byte);
    const kind = KINDS[this.#byte()];
    if (!kind || matches.includes(false)) throw this.#malformed("WRONG_HEADER");
    return kind;
  }

  /** @returns {LogEvent} */
  #event() {
    const number = this.#number();
    const atMs = this.#atMs + Math.floor(number / CODES);
    const code = number % CODES;
    if (code === LOCK_CODE) return { type: "lock", atMs, placement: this.#placement() };
    if (code === PAUSE_CODE) return { type: "pause", atMs, lengthMs: this.#number() };
    if (this.kind !== "input") throw this.#malformed("KEY_IN_PLACEMENT_LOG");
    return { type: "press", atMs, key: code };
  }

  #placement() {
    const byte = this.#byte();
    if (byte >= COLUMNS * ROTATIONS) throw this.#malformed("NO_SUCH_COLUMN");
    return { column: Math.floor(byte / ROTATIONS), rotation: byte % ROTATIONS };
  }

  #number() {
    let number = 0;
    for (let index = 0; index < MAX_NUMBER_BYTES; index++) {
      const byte = this.#byte();
      if (byte === 0 && index > 0) throw this.#malformed("PADDED_NUMBER");
      number |= (byte & 0x7f) << (7 * index);
      if (byte < 0x80) return number;
    }
    throw this.#malformed("LONG_NUMBER");
  }

  #byte() {
    if (this.#next === this.#undecoded.length) throw new EndOfChunk();
    return this.#undecoded[this.#next++];
  }

  /** @param {Damage} damage */
  #malformed(damage) {
    return new MalformedLog(this.decodedSize, damage);
  }
}
