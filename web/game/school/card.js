/** The chain school's card in the lobby. */

import { button, element, setText } from "../../ui/dom.js";
import { showCard } from "../modes.js";
import { say } from "../words.js";
import { solvedCount } from "./solved.js";

export class SchoolCard {
  #title = element("h2", { "data-text": "school.title" });
  #about = element("p", { class: "muted", "data-text": "school.about" });
  #remark = element("strong");
  #enter;

  /** @param {() => unknown} enter */
  constructor(enter) {
    this.#enter = button("", enter, { class: "primary", "data-text": "school.enter" });
    showCard("school", [3, 0, 1, 0], this.#title, [this.#about, this.#remark], [this.#enter]);
  }

  focus() {
    this.#enter.focus();
  }

  refresh() {
    const count = solvedCount();
    setText(this.#remark, count ? say("school.solvedSoFar", { count }) : "");
    this.#enter.setAttribute("aria-label", `${say("school.enter")}: ${say("school.title")}`);
  }
}
