/** The lessons that were solved on this device. Without storage they last as long as the page. */

import { Shelf, defaultStorage } from "../../lib/client/shelf.js";

// A key for each lesson, so that two tabs cannot overwrite each other's.
const shelf = new Shelf(defaultStorage(), ["school"]);

/** @param {string} lessonId */
export function isSolved(lessonId) {
  return shelf.get(lessonId) === true;
}

/** @param {string} lessonId */
export function markSolved(lessonId) {
  shelf.set(lessonId, true);
}

export function solvedCount() {
  return shelf.names().filter(isSolved).length;
}
