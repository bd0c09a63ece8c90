// Plays a film, alone or with a second one beside it, in step by pair.

import { element, setText } from "../ui/dom.js";
import { translatePage } from "../ui/i18n.js";
import { onPreferenceChange } from "../ui/preferences.js";
import { Deck } from "./deck.js";
import { endingInWords } from "./ending.js";
import { takeAt } from "./footage.js";
import { pairTimes } from "./pair-times.js";
import { Playhead } from "./playhead.js";
import { Screen } from "./screen.js";
import { translate } from "./words.js";

/** @typedef {import("./film.js").Film} Film */

export class ReplayPlayer {
  playhead = new Playhead(() => this.#draw());
  screens = [new Screen(), new Screen()];
  /** @type {Film[]} */
  #films = [];
  #deck = new Deck(this.playhead, "plot");
  #likeness = element("p", { class: "likeness" });

  constructor() {
    this.#deck.element.prepend(this.#likeness);
    const screens = this.screens.map((screen) => screen.element);
    const layout = element("div", { class: "layout" }, ...screens, this.#deck.element);
    this.element = element("div", { class: "replay" }, layout);
    onPreferenceChange(() => this.#redraw());
  }

  /**
   * Stands at the first pair, or at the one that failed.
   * @param {Film} film
   * @param {Film} [beside]
   */
  show(film, beside) {
    this.#films = beside ? [film, beside] : [film];
    this.element.classList.toggle("twin", Boolean(beside));
    this.screens[1].element.hidden = this.#likeness.hidden = !beside;
    this.playhead.load(film, film.fault ? Infinity : 0);
    this.#redraw();
  }

  #redraw() {
    translatePage(translate, this.element);
    if (this.#films.length) this.#deck.plot.show(pairTimes(this.#films));
    this.#draw();
  }

  #draw() {
    const [film, beside] = this.#films;
    if (!film) return;
    const { timeMs, index, isPlaying, isAtEnd } = this.playhead;
    this.screens[0].draw(film.frameAt(timeMs, !isPlaying));
    if (beside) {
      this.screens[1].draw(beside.frameAt(timeInStep(film, timeMs, beside), !isPlaying));
      const isSame = film.hasBoardOf(beside, index);
      setText(this.#likeness, translate(isSame ? "likeness.same" : "likeness.different"));
      this.#likeness.classList.toggle("same", isSame);
    }
    setText(this.#deck.ending, isAtEnd ? endingInWords(film) : "");
    this.#deck.ending.classList.toggle("bad", Boolean(film.fault));
    const pairs = film.takes.length;
    this.#deck.draw(translate("pairOf", { pair: Math.min(pairs, index + 1), pairs }));
  }
}

/**
 * The time at which `other` is as far into the same pair. Both pairs lock together.
 * @param {Film} film
 * @param {number} timeMs
 * @param {Film} other
 */
function timeInStep(film, timeMs, other) {
  const index = takeAt(film.takes, timeMs);
  const [ours, theirs] = [film.takes[index], other.takes[index]];
  if (!theirs) return other.durationMs;
  if (!ours || timeMs === ours.startMs) return theirs.startMs;
  const [from, to] =
    timeMs < ours.lockMs
      ? /** @type {const} */ (["startMs", "lockMs"])
      : /** @type {const} */ (["lockMs", "endMs"]);
  const share = (timeMs - ours[from]) / (ours[to] - ours[from]);
  return theirs[from] + share * (theirs[to] - theirs[from]);
}
