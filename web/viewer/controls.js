// The player's buttons, slider and keys.

import { button, element, fill, setText } from "../ui/dom.js";
import { formatDuration, formatNumber } from "../ui/i18n.js";
import { icon } from "./icons.js";
import { translate } from "./words.js";

/** @typedef {import("./playhead.js").Playhead} Playhead */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const LEAP = 10;

export class Controls {
  #playhead;
  #slider = element("input", { type: "range", step: "any", "data-label": "position" });
  #clock = element("span", { class: "clock" });
  #speed = element(
    "select",
    { "data-label": "speed" },
    ...SPEEDS.map((speed) => element("option", { value: speed }, `${speed}×`)),
  );
  #toggle;

  /** @param {Playhead} playhead */
  constructor(playhead) {
    this.#playhead = playhead;
    this.#toggle = button("", () => playhead.toggle(), { class: "icon primary" });
    this.#slider.addEventListener("input", () => playhead.scrub(this.#slider.valueAsNumber));
    this.#speed.addEventListener("change", () => playhead.setSpeed(Number(this.#speed.value)));
    const buttons = element(
      "div",
      { class: "transport" },
      iconButton("first", () => playhead.goTo(0)),
      iconButton("previous", () => playhead.step(-1)),
      this.#toggle,
      iconButton("next", () => playhead.step(1)),
      iconButton("last", () => playhead.goTo(Infinity)),
      this.#clock,
      this.#speed,
    );
    this.element = element("div", { class: "controls" }, this.#slider, buttons);
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** @param {string} placeInWords For those who hear the slider. */
  draw(placeInWords) {
    const { timeline, timeMs, place, isPlaying, speed } = this.#playhead;
    if (!timeline) return;
    SPEEDS.forEach((value, at) => setText(this.#speed.options[at], `${formatNumber(value)}×`));
    this.#slider.max = String(timeline.spans.length);
    this.#slider.valueAsNumber = place;
    this.#slider.ariaValueText = placeInWords;
    if (this.#speed.value !== String(speed)) this.#speed.value = String(speed);
    setText(this.#clock, `${formatDuration(timeMs)} / ${formatDuration(timeline.durationMs)}`);
    const action = isPlaying ? "pause" : "play";
    if (this.#toggle.dataset.label === action) return;
    this.#toggle.dataset.label = action;
    this.#toggle.ariaLabel = translate(action);
    fill(this.#toggle, icon(action));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const isTaken =
      target.closest("dialog, textarea, select, input:not([type=range], [type=checkbox])") ||
      (event.key === " " && target.closest("button, [type=checkbox]"));
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (isTaken || isShortcut || !this.element.offsetParent) return;

    const playhead = this.#playhead;
    const stride = event.shiftKey ? LEAP : 1;
    /** @param {number} by */
    const shiftSpeed = (by) =>
      playhead.setSpeed(SPEEDS[SPEEDS.indexOf(playhead.speed) + by] ?? playhead.speed);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => playhead.toggle(),
      k: () => playhead.toggle(),
      arrowleft: () => playhead.step(-stride),
      arrowright: () => playhead.step(stride),
      home: () => playhead.goTo(0),
      end: () => playhead.goTo(Infinity),
      c: () => playhead.toNextChain(),
      s: () => {
        const set = event.shiftKey ? playhead.timeline?.previous : playhead.timeline?.next;
        if (set) playhead.load(set);
      },
      "+": () => shiftSpeed(1),
      "=": () => shiftSpeed(1),
      "-": () => shiftSpeed(-1),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/**
 * @param {Parameters<typeof icon>[0]} name
 * @param {() => void} onClick
 */
function iconButton(name, onClick) {
  const made = button("", onClick, { class: `icon ${name}`, "data-label": `go.${name}` });
  made.append(icon(name));
  return made;
}
