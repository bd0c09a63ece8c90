// Readers of protobuf's JSON, which leaves out zeros and writes bytes and large numbers as text.

import { fromBase64 } from "../bytes.js";

/**
 * @template T
 * @typedef {(json: any) => T} Reader
 */

/** @type {Reader<string>} */
export const text = (json) => json ?? "";

/** @type {Reader<number>} */
export const number = (json) => Number(json ?? 0);

/** @type {Reader<boolean>} */
export const flag = (json) => json ?? false;

/** @type {Reader<Uint8Array>} */
export const bytes = (json) => fromBase64(json ?? "");

/** @type {Reader<Date | null>} */
export const time = (json) => (json ? new Date(json) : null);

/**
 * An enum's value by name, or "" if it is unspecified, which a list spells out.
 * @type {Reader<string>}
 */
export const choice = (json) => (/_UNSPECIFIED$/.test(json) ? "" : text(json));

/** @type {(prefix: string) => Reader<string>} */
export const lowerCaseChoice = (prefix) => (json) => choice(json).replace(prefix, "").toLowerCase();

/** @type {<T>(read: Reader<T>) => Reader<Record<string, T>>} */
export const map = (read) => (json) =>
  Object.fromEntries(Object.entries(json ?? {}).map(([key, value]) => [key, read(value)]));

/** @type {<T>(read: Reader<T>) => Reader<T[]>} */
export const list = (read) => (json) => (json ?? []).map(read);

/** @type {<T>(read: Reader<T>) => Reader<T | null>} */
export const optional = (read) => (json) => (json === undefined ? null : read(json));

/** @type {<T>(usual: T, read: Reader<T>) => Reader<T>} */
export const orElse = (usual, read) => (json) => optional(read)(json) ?? usual;

/**
 * @template {Record<string, Reader<unknown>>} Fields
 * @param {Fields} fields
 * @returns {Reader<{[Name in keyof Fields]: ReturnType<Fields[Name]>}>}
 */
export function message(fields) {
  return (json) =>
    /** @type {any} */ (
      Object.fromEntries(Object.entries(fields).map(([name, read]) => [name, read(json?.[name])]))
    );
}
