// Plays a match set by set: two boards on one clock, and the final table.

import { button, element, fill } from "../../ui/dom.js";
import { translatePage } from "../../ui/i18n.js";
import { onPreferenceChange } from "../../ui/preferences.js";
import { ControlPanel } from "../control-panel.js";
import { Playhead } from "../playhead.js";
import { translate } from "../words.js";
import { candyChart } from "./candy-chart.js";
import { finalTable } from "./final-table.js";
import { endingOfSet, seatName } from "./phrases.js";
import { SeatScreen } from "./seat-screen.js";

/** @import { MatchTimeline } from "./match-timeline.js" */
/** @import { SetTimeline } from "./set-timeline.js" */

export class DuelPlayer {
  playhead = new Playhead(() => this.#draw());
  /** @type {MatchTimeline | undefined} */
  #match;
  #screens = [new SeatScreen(), new SeatScreen()];
  #sets = element("div", { class: "sets", role: "group", "data-label": "sets" });
  #panel = new ControlPanel(this.playhead, "candyPlot");
  #table = element("div", { class: "final-table panel stack" });
  /** @type {{set?: SetTimeline, isAtEnd?: boolean}} What the parts that seldom change now show. */
  #drawn = {};

  constructor() {
    const panel = this.#panel.element;
    const screens = this.#screens.map((screen) => screen.element);
    const chains = this.#screens.map((screen) => screen.lastChain);
    const layout = element("div", { class: "layout" }, this.#sets, ...screens, panel, ...chains);
    this.element = element("div", { class: "replay duel" }, layout, this.#table);
    onPreferenceChange(() => this.#redraw());
  }

  /**
   * Stands at the first pair, or where the match failed.
   * @param {MatchTimeline} match
   */
  show(match) {
    const { sets, rejection } = match;
    this.#match = match;
    this.playhead.load(sets[rejection ? sets.length - 1 : 0], rejection ? Infinity : 0);
    this.#redraw();
  }

  #redraw() {
    const match = this.#match;
    if (!match) return;
    translatePage(translate, this.element);
    const buttons = match.sets.map((set) =>
      button(translate("set", { set: set.number }), () => this.playhead.load(set)),
    );
    fill(this.#sets, ...buttons);
    this.#sets.hidden = buttons.length < 2;
    fill(this.#table, ...finalTable(match));
    this.#drawn = {};
    this.#draw();
  }

  #draw() {
    const { timeline, timeMs, isPlaying, isAtEnd } = this.playhead;
    const set = this.#match?.sets.find((each) => each === timeline);
    if (!this.#match || !set) return;
    if (set !== this.#drawn.set) this.#drawSet(set);
    if (set !== this.#drawn.set || isAtEnd !== this.#drawn.isAtEnd) {
      this.#drawStanding(this.#match, set, isAtEnd);
    }
    this.#drawn = { set, isAtEnd };

    const [left, right] = this.#screens.map((screen, seat) => {
      const frame = set.frameAt(seat, timeMs, !isPlaying);
      screen.draw(frame);
      return frame.pair;
    });
    this.#panel.draw(translate("set.place", { set: set.number, left, right }));
  }

  /** @param {SetTimeline} set */
  #drawSet(set) {
    this.#panel.plot.show(candyChart(set));
    for (const [index, each] of [...this.#sets.children].entries()) {
      each.ariaPressed = String(index + 1 === set.number);
    }
  }

  /**
   * @param {MatchTimeline} match
   * @param {SetTimeline} set
   * @param {boolean} isAtEnd
   */
  #drawStanding(match, set, isAtEnd) {
    const { seats, houseRules } = match.replay;
    const won = match.setsWonAfter(set.number - Number(!isAtEnd));
    this.#screens.forEach((screen, seat) => {
      const [name, count] = [seatName(seats, seat), won[seat]];
      const stars = "★".repeat(count).padEnd(houseRules.setsToWin, "☆");
      const label = translate("ladder.sets", { count });
      screen.caption(
        name,
        element("span", { class: "stars", role: "img", "aria-label": label }, stars),
      );
      for (const part of [screen.element, screen.lastChain]) {
        Object.assign(part, { role: "group", ariaLabel: name.textContent });
      }
    });
    fill(this.#panel.ending, ...(isAtEnd ? endingOfSet(match, set) : []));
    this.#panel.ending.classList.toggle("bad", Boolean(match.rejection) && !set.next);
  }
}
