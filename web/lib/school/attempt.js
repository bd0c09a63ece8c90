import { Board } from "../engine/board.js";
import { CLASSIC_1 } from "../engine/ruleset.js";
import { Recorder } from "../replays/recorder.js";
import { GameClock, SYSTEM_CLOCK } from "../runs/game-clock.js";
import { measured } from "./goal.js";

/** @import { Lesson } from "../client/messages.js" */
/** @import { Turn } from "../engine/game.js" */
/** @import { Source } from "../engine/generators.js" */

/**
 * One try at a lesson, steered as a `LiveRun` is. It needs no server. Each pair waits at the entry
 * for its first key, so that there is time to read and to think.
 */
export class Attempt {
  /** @type {Turn[]} */
  turns = [];
  #gameClock;
  #isPaused = false;
  #pairsSteered = 0;

  /** @param {Lesson} lesson */
  constructor(lesson, clock = SYSTEM_CLOCK) {
    this.lesson = lesson;
    const ruleset = { ...CLASSIC_1, id: "school", practicePairLimit: lesson.pairs.length };
    this.recorder = new Recorder(ruleset, "practice", sourceOf(lesson));
    this.#gameClock = new GameClock(clock);
  }

  /** How much of the goal's measure there is so far. */
  get reached() {
    return this.reachedBy(this.turns);
  }

  /** @param {Turn[]} turns */
  reachedBy(turns) {
    const chains = turns.map((turn) => turn.chain);
    return measured(this.lesson.goal.measure, chains);
  }

  get outcome() {
    if (this.reached >= this.lesson.goal.amount) return "solved";
    return this.recorder.game.ending ? "failed" : "in_play";
  }

  get state() {
    if (this.outcome !== "in_play") return "over";
    return this.#isPaused ? "paused" : "playing";
  }

  get clockMs() {
    return this.#gameClock.nowMs;
  }

  /** Call it every frame. */
  advance() {
    const { recorder } = this;
    const clockMs = Math.floor(this.clockMs);
    // In short strides, so that a long gap between frames cannot let the next pair fall as well.
    while (!this.#isWaiting && recorder.nowMs < clockMs) {
      const strideEndsMs = recorder.nowMs + recorder.game.ruleset.entryDelayMs;
      this.turns.push(...recorder.advance(Math.min(clockMs, strideEndsMs)));
    }
    if (!this.#isWaiting) return;
    const { appearsAtMs } = recorder.game;
    recorder.advance(Math.min(clockMs, appearsAtMs));
    if (this.state !== "over" && clockMs >= appearsAtMs) this.#gameClock.stop(appearsAtMs);
  }

  /** @param {number} key A `Key`. */
  press(key) {
    this.advance();
    if (this.state !== "playing" || !this.recorder.falling) return;
    this.#pairsSteered = this.turns.length + 1;
    this.#gameClock.start();
    this.turns.push(...this.recorder.press(key, this.recorder.nowMs));
  }

  pause() {
    if (this.state !== "playing") return;
    this.#isPaused = true;
    this.#gameClock.stop();
  }

  resume() {
    this.#isPaused = false;
    this.#gameClock.start();
    this.advance();
  }

  /** Whether the next pair has yet to get its first key. */
  get #isWaiting() {
    return this.#pairsSteered === this.turns.length;
  }
}

/**
 * @param {Lesson} lesson
 * @returns {Source}
 */
function sourceOf({ board, candyCountdown, pairs }) {
  return {
    firstBoard: Board.parse(board, candyCountdown),
    pairsDealt: pairs.length,
    pairBlock: (index) => Uint8Array.of(pairs[index].pivot, pairs[index].partner),
    candyBlock() {
      throw new RangeError("a lesson ends before the first wave of candy");
    },
  };
}
