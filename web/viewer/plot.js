// A chart above the slider. A point on it stands for a span.

import { element, fill, setText } from "../ui/dom.js";
import { svg } from "./icons.js";
import { translate } from "./words.js";

/**
 * @typedef {object} Chart
 * @property {number} spans Its width.
 * @property {Record<string, string[]>} paths By kind. Each but "quiet" has a key in the legend.
 * @property {string} scale What the full height stands for.
 * @property {(index: number) => string} readout
 */

export const HEIGHT = 100;

export class Plot {
  #scale = element("span", { class: "scale" });
  #readout = element("span", { class: "readout" });
  #legend = element("span", { class: "legend" });
  #chart = svg("svg", { preserveAspectRatio: "none" });
  #playhead = element("div", { class: "playhead" });
  #area = element("div", { class: "plot", role: "img" });
  /** @type {Chart | undefined} */
  #shown;

  /**
   * @param {string} titleKey
   * @param {(index: number) => void} seek
   */
  constructor(titleKey, seek) {
    this.#area.dataset.label = titleKey;
    fill(this.#area, this.#chart, this.#scale, this.#playhead);
    const title = element("span", { class: "caption", "data-text": titleKey });
    const heading = element("figcaption", {}, title, this.#readout, this.#legend);
    this.element = element("figure", {}, heading, this.#area);

    this.#area.addEventListener("pointerdown", (event) => {
      this.#area.setPointerCapture(event.pointerId);
      seek(this.#indexAt(event));
    });
    this.#area.addEventListener("pointermove", (event) => {
      const index = this.#indexAt(event);
      if (this.#area.hasPointerCapture(event.pointerId)) seek(index);
      setText(this.#readout, this.#shown?.readout(index) ?? "");
    });
    this.#area.addEventListener("pointerleave", () => setText(this.#readout, ""));
  }

  /** @param {Chart} chart */
  show(chart) {
    this.#shown = chart;
    const drawn = Object.entries(chart.paths).filter(([, parts]) => parts.length);
    this.#chart.setAttribute("viewBox", `0 0 ${chart.spans || 1} ${HEIGHT}`);
    fill(this.#chart, ...drawn.map(([kind, d]) => svg("path", { class: kind, d: d.join("") })));
    const keyed = drawn.map(([kind]) => kind).filter((kind) => kind !== "quiet");
    fill(this.#legend, ...keyed.map((k) => element("span", { class: k }, translate(`plot.${k}`))));
    setText(this.#scale, chart.scale);
  }

  /** @param {number} share From 0 to 1. */
  point(share) {
    this.#playhead.style.left = `${100 * share}%`;
  }

  /** @param {PointerEvent} event */
  #indexAt(event) {
    const { left, width } = this.#area.getBoundingClientRect();
    const count = this.#shown?.spans ?? 0;
    return Math.max(0, Math.min(count - 1, Math.floor(((event.clientX - left) / width) * count)));
  }
}
