// The queue and the open case.

import { CallError } from "../lib/index.js";
import { button, byId, element, fill, playerName } from "../ui/dom.js";
import { errorInWords } from "../viewer/sources.js";
import { CaseReplays, loadReplays } from "./case-replays.js";
import { findCase } from "./cases.js";
import { actionsFor, decide } from "./decisions.js";
import { duelEvidence } from "./duel-evidence.js";
import { PagedList } from "./paged-list.js";
import * as views from "./views.js";
import { translate } from "./words.js";

/** @import { Case, Client, Decision } from "../lib/index.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Action } from "./decisions.js" */

const GRAVE_ACTIONS = ["RETURN_ATTEMPT", "BAN"];
const RUN_ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

export class Desk {
  #client;
  #onRefused;
  #replays = new CaseReplays();
  #note = byId("note", HTMLTextAreaElement);
  /** @type {Case | undefined} */
  #case;
  #heldCount = 0;
  /** @type {{tone: string, words: () => Child[]} | undefined} */
  #feedback;
  // One task at a time, so that a slow reply never replaces a later case.
  #tasks = Promise.resolve();
  #isDeciding = false;

  /** @param {string} runId */
  #visit = (runId) =>
    this.#attempt(async () => {
      await this.#open(runId);
      byId("summary").focus();
    });

  /** @type {PagedList<Case>} */
  #queue = new PagedList(
    byId("queue"),
    byId("queue-more"),
    (held) => views.queueEntry(held, held.run.runId === this.#case?.run.runId, this.#visit),
    (pageToken) => this.#attempt(() => this.loadQueue(pageToken)),
  );

  /** @type {PagedList<Decision>} */
  #trail = new PagedList(
    byId("decisions"),
    byId("decisions-more"),
    (decision) => views.trailEntry(decision, this.#case?.run.runId ?? "", this.#visit),
    (pageToken) =>
      this.#attempt(async () => {
        const playerId = this.#case?.run.playerId;
        const page = await this.#client.listDecisions({ playerId, pageToken });
        this.#trail.take(page.decisions, page.nextPageToken, pageToken);
      }),
  );

  /**
   * @param {Client} client
   * @param {(error: CallError) => void} onRefused The token is no longer good.
   */
  constructor(client, onRefused) {
    this.#client = client;
    this.#onRefused = onRefused;
    byId("refresh").addEventListener("click", () =>
      this.#attempt(async () => {
        await this.loadQueue();
        await this.#open(this.#case?.run.runId ?? this.#firstHeld);
      }),
    );
    byId("look-up").addEventListener("submit", (event) => {
      event.preventDefault();
      // A link to the replay will do as well.
      const text = byId("run-id", HTMLInputElement).value.trim().toLowerCase();
      if (text) this.#visit(RUN_ID.exec(text)?.[0] ?? text);
    });
  }

  /** @param {string} [pageToken] */
  async loadQueue(pageToken) {
    const page = await this.#client.listHeldRuns({ pageToken });
    this.#heldCount = page.totalSize;
    this.#queue.take(page.cases, page.nextPageToken, pageToken);
  }

  /** Opens the run that the address names, or else the first in the queue. */
  begin() {
    const runId = new URLSearchParams(location.search).get("run") || this.#firstHeld;
    return this.#attempt(() => this.#open(runId));
  }

  draw() {
    const shown = this.#case;
    byId("queue-title").textContent = translate("queue", { count: this.#heldCount });
    this.#queue.draw();
    byId("feedback").className = this.#feedback?.tone ?? "";
    fill(byId("feedback"), ...(this.#feedback?.words() ?? []));
    byId("all-done").hidden = Boolean(shown || this.#heldCount);
    byId("case").hidden = !shown;
    if (!shown) return;

    const queued = this.#queue.items.find((held) => held.run.runId === shown.run.runId);
    fill(byId("summary"), ...views.summary(shown, queued));
    const { duel } = this.#replays;
    const evidence = duel
      ? duelEvidence(shown.run, duel, this.#visit)
      : views.evidence(shown, this.#visit);
    fill(byId("evidence"), ...evidence);
    byId("measurements").hidden = Boolean(shown.run.duelId);
    fill(byId("measurements"), ...views.measurements(shown));
    fill(byId("actions"), ...actionsFor(shown).map((action) => this.#button(shown, action)));
    byId("decisions").dataset.empty = translate("trail.empty");
    this.#trail.draw();
    this.#replays.draw();
  }

  get #firstHeld() {
    return this.#queue.items[0]?.run.runId ?? "";
  }

  /** @param {() => Promise<void>} task */
  #attempt(task) {
    this.#tasks = this.#tasks.then(async () => {
      this.#feedback = undefined;
      try {
        await task();
      } catch (error) {
        if (!(error instanceof CallError)) reportError(error);
        else if (error.code === "unauthenticated") this.#onRefused(error);
        else this.#feedback = { tone: "failed", words: () => [errorInWords(error, translate)] };
      }
      this.draw();
    });
    return this.#tasks;
  }

  /** @param {string} id Of a run or a duel. Empty for no case. */
  async #open(id) {
    const shown = id ? await findCase(this.#client, id) : undefined;
    const runId = shown?.run.runId;
    const isSame = runId === this.#case?.run.runId;
    const [trail, replays] = await Promise.all([
      shown && this.#client.listDecisions({ playerId: shown.run.playerId }),
      shown ? loadReplays(this.#client, shown) : { runs: [] },
    ]);
    this.#case = shown;
    if (!isSame) this.#note.value = "";
    this.#trail.take(trail?.decisions ?? [], trail?.nextPageToken ?? "");
    this.#replays.show(replays);
    history.replaceState(null, "", runId ? `?run=${runId}` : location.pathname);
    this.draw();
  }

  /**
   * @param {Case} shown
   * @param {Action} action
   */
  #button(shown, action) {
    const attributes = { "data-action": action, disabled: this.#isDeciding };
    const made = button(translate(`do.${action}`), () => {}, attributes);
    made.classList.toggle("primary", action === "APPROVE");
    made.addEventListener("click", async (event) => {
      // The second half of a double click would hit the next case.
      if (event.detail > 1) return;
      if (GRAVE_ACTIONS.includes(action) && !confirm(translate(`confirm.${action}`))) return;
      const note = this.#note.value.trim();
      this.#isDeciding = true;
      this.draw();
      await this.#attempt(() => this.#decide(shown, action, note));
      this.#isDeciding = false;
      this.draw();
    });
    return made;
  }

  /**
   * @param {Case} shown
   * @param {Action} action
   * @param {string} note
   */
  async #decide(shown, action, note) {
    const { run } = await decide(this.#client, shown, action, note);
    this.#note.value = "";
    const isHeld = run.standing === "HELD";
    const movesOn = shown.run.standing === "HELD" && !isHeld;
    const staysHeld = action === "APPROVE" && isHeld;
    await this.loadQueue();
    await this.#open(movesOn ? this.#firstHeld : run.runId);
    this.#feedback = {
      tone: staysHeld ? "failed" : "done",
      words: () => [
        element("strong", {}, playerName(run.playerId)),
        ": ",
        translate(staysHeld ? "done.stillHeld" : `done.${action}`, {
          standing: translate(`standing.${run.standing}`).toLowerCase(),
        }),
        " ",
        movesOn && views.link(translate("openAgain"), () => this.#visit(run.runId)),
      ],
    };
    byId("summary").focus();
  }
}
