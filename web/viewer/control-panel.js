// What a run's player and a duel's have below their boards: the plot, the controls and the ending.

import { element } from "../ui/dom.js";
import { Controls } from "./controls.js";
import { Plot } from "./plot.js";

export class ControlPanel {
  #playhead;
  #controls;
  ending = element("p", { class: "ending", role: "status" });

  /**
   * @param {import("./playhead.js").Playhead} playhead
   * @param {string} plotKey The phrase of the plot's title.
   */
  constructor(playhead, plotKey) {
    this.#playhead = playhead;
    this.#controls = new Controls(playhead);
    this.plot = new Plot(plotKey, (index) => playhead.goTo(index));
    const parts = [this.ending, this.plot.element, this.#controls.element];
    this.element = element("div", { class: "control-panel" }, ...parts);
  }

  /** @param {string} placeInWords For those who hear the slider. */
  draw(placeInWords) {
    const { timeline, place } = this.#playhead;
    this.plot.point(place / (timeline?.spans.length || 1));
    this.#controls.draw(placeInWords);
  }
}
