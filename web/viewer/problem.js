/** A reason why nothing can be shown. It names a phrase, so that it follows the language. */
export class Problem extends Error {
  /**
   * @param {string} key
   * @param {Record<string, string | number>} [values]
   * @param {Date} [time] When the reason ends.
   */
  constructor(key, values = {}, time) {
    super(key);
    this.key = key;
    this.values = values;
    this.time = time;
  }
}
