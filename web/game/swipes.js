/** A finger moves the pair as it goes. A tap turns it, and a flick down drops it. */

import { preferences } from "../ui/preferences.js";

/** @typedef {import("./controls.js").Controls} Controls */
/** @typedef {{ x: number, y: number, ms: number }} Point */

const STEP_PX = { fine: 26, coarse: 48 };
const TAP_PX = 12;
const FLICK = { px: 36, withinMs: 90 };

/**
 * @param {HTMLElement} surface
 * @param {Controls} controls
 * @param {AbortSignal} signal
 */
export function listenToSwipes(surface, controls, signal) {
  /** @type {Map<number, Gesture>} */
  const gestures = new Map();
  /** @type {(event: PointerEvent) => Point} */
  const point = (event) => ({ x: event.clientX, y: event.clientY, ms: event.timeStamp });
  /** @type {(type: `pointer${"down" | "move" | "up" | "cancel"}`, act: (event: PointerEvent) => unknown) => void} */
  const on = (type, act) => surface.addEventListener(type, act, { signal });

  on("pointerdown", (event) => {
    const isOnButton = event.target instanceof Element && event.target.closest("button");
    if (event.pointerType === "mouse" || isOnButton || !controls.isRunning()) return;
    gestures.set(event.pointerId, new Gesture(controls, point(event)));
  });
  on("pointermove", (event) => gestures.get(event.pointerId)?.moveTo(point(event)));
  on("pointerup", (event) => {
    gestures.get(event.pointerId)?.end(point(event));
    gestures.delete(event.pointerId);
  });
  on("pointercancel", (event) => gestures.delete(event.pointerId));
  // Otherwise a flick starts a fling that scrolls nothing, and the next tap only stops that.
  surface.addEventListener("touchmove", (event) => gestures.size > 0 && event.preventDefault(), {
    signal,
    passive: false,
  });
}

class Gesture {
  #controls;
  #pair;
  #start;
  #anchor;
  #recent;
  #isTap = true;

  /**
   * @param {Controls} controls
   * @param {Point} start
   */
  constructor(controls, start) {
    this.#controls = controls;
    this.#pair = controls.pairsLocked();
    this.#start = start;
    this.#anchor = { ...start };
    this.#recent = [start];
  }

  /** @param {Point} to */
  moveTo(to) {
    this.#recent = [...this.#recent.filter(({ ms }) => to.ms - ms <= FLICK.withinMs), to];
    this.#isTap &&= Math.hypot(to.x - this.#start.x, to.y - this.#start.y) < TAP_PX;
    const step = STEP_PX[preferences.swipe];
    const anchor = this.#anchor;
    const [right, down] = [to.x - anchor.x, to.y - anchor.y];
    // A step along one axis forgets the drift along the other, so a slanted flick stays in column.
    if (Math.abs(right) > Math.abs(down)) {
      for (let left = Math.abs(right); left >= step; left -= step) {
        this.#move(right > 0 ? "RIGHT" : "LEFT");
        Object.assign(anchor, { x: anchor.x + Math.sign(right) * step, y: to.y });
      }
    } else if (down < -step) {
      Object.assign(anchor, to);
    } else {
      for (let left = down; left >= step; left -= step) {
        this.#move("DOWN");
        Object.assign(anchor, { x: to.x, y: anchor.y + step });
      }
    }
  }

  /** @param {Point} at */
  end(at) {
    this.moveTo(at);
    const from = this.#recent[0] ?? at;
    const [sideways, down] = [Math.abs(at.x - from.x), at.y - from.y];
    if (this.#isTap) this.#move("TURN_RIGHT");
    else if (Math.abs(down) >= Math.max(FLICK.px, sideways)) {
      this.#move(down > 0 ? "DROP" : "TURN_LEFT");
    }
  }

  /** @param {import("./controls.js").Move} move */
  #move(move) {
    // A gesture belongs to one pair: its tail must not drop the next.
    if (this.#controls.pairsLocked() === this.#pair) this.#controls.move(move);
  }
}
