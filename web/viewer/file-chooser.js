// Opens a replay file by picker or drop, and offers the replays in it.

import { byId, element, fill } from "../ui/dom.js";
import { readReplayFile } from "./files/replay-file.js";
import { Problem } from "./problem.js";
import { errorInWords } from "./sources.js";
import { translate } from "./words.js";

/** @import { DuelRecord, ReplayRecord } from "../lib/index.js" */

const MOST_PROBLEMS = 5;

export class FileChooser {
  #choice = byId("choice", HTMLSelectElement);
  #name = "";
  /** @type {{line: number, replay: ReplayRecord | DuelRecord}[]} */
  #replays = [];
  /** @type {{line: number, problem: Problem}[]} */
  #problems = [];
  #open;

  /** @param {(name: string, record: Promise<ReplayRecord | DuelRecord>) => void} open */
  constructor(open) {
    this.#open = open;
    const picker = byId("picker", HTMLInputElement);
    byId("open").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      this.#take(picker.files?.[0]);
      picker.value = ""; // Or the same file, once mended, could not be picked again.
    });
    this.#choice.addEventListener("change", () => {
      open(this.#name, Promise.resolve(this.#replays[this.#choice.selectedIndex].replay));
    });

    const { classList } = document.body;
    document.addEventListener("dragover", (event) => {
      event.preventDefault();
      classList.add("dropping");
    });
    document.addEventListener("dragleave", () => classList.remove("dropping"));
    document.addEventListener("drop", (event) => {
      event.preventDefault();
      classList.remove("dropping");
      this.#take(event.dataTransfer?.files[0]);
    });
  }

  draw() {
    const chosen = Math.max(0, this.#choice.selectedIndex);
    this.#choice.replaceChildren();
    for (const { line, replay } of this.#replays) {
      const place = translate("file.line", { line });
      const name = replay.id ?? ("sets" in replay ? translate("mode.duel") : undefined);
      this.#choice.add(new Option(name === undefined ? place : `${name} (${place})`));
    }
    this.#choice.selectedIndex = chosen;
    byId("choosing").hidden = this.#replays.length < 2;
    byId("choice-title").textContent = translate("file.replays", { count: this.#replays.length });

    const problems = [...this.#problems];
    const stop = problems.at(-1)?.problem.key === "file.givenUp" && problems.pop();
    const lines = problems.slice(0, MOST_PROBLEMS).map(problemLine);
    const more = problems.length - lines.length;
    if (more) lines.push(translate("file.more", { count: more }));
    if (stop) lines.push(problemLine(stop));
    fill(byId("damage"), ...lines.map((line) => element("li", {}, line)));
  }

  /** @param {File} [file] */
  #take(file) {
    if (!file) return;
    this.#name = file.name;
    this.#open(file.name, this.#read(file));
  }

  /** @param {File} file */
  async #read(file) {
    [this.#replays, this.#problems] = [[], []];
    this.draw();
    for (const { line, replay } of await readReplayFile(file)) {
      if (replay instanceof Problem) this.#problems.push({ line, problem: replay });
      else this.#replays.push({ line, replay });
    }
    this.draw();
    if (!this.#replays.length) throw new Problem("file.none");
    return this.#replays[0].replay;
  }
}

/** @param {{line: number, problem: Problem}} found */
function problemLine({ line, problem }) {
  return `${translate("file.line", { line })}: ${errorInWords(problem)}`;
}
