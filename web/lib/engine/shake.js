// SHAKE128 of FIPS 202, which WebCrypto lacks. A 64-bit lane is two words, the low one first.

const RATE_BYTES = 168;
const ROUNDS = 24;
const LANES = 25;

/** The endless output for one message. It keeps what it has squeezed, for reading in any order. */
export class Shake128 {
  #state = new Int32Array(2 * LANES);
  /** @type {number[]} */
  #output = [];

  /** @param {Uint8Array} message */
  constructor(message) {
    message.forEach((byte, at) => {
      this.#absorb(byte, at % RATE_BYTES);
      if ((at + 1) % RATE_BYTES === 0) permute(this.#state);
    });
    this.#absorb(0x1f, message.length % RATE_BYTES);
    this.#absorb(0x80, RATE_BYTES - 1);
  }

  /**
   * @param {number} start
   * @param {number} stop Not included.
   */
  slice(start, stop) {
    while (this.#output.length < stop) {
      permute(this.#state);
      for (let at = 0; at < RATE_BYTES; at++) {
        this.#output.push((this.#state[at >> 2] >>> (8 * (at % 4))) & 0xff);
      }
    }
    return Uint8Array.from(this.#output.slice(start, stop));
  }

  /**
   * @param {number} byte
   * @param {number} at
   */
  #absorb(byte, at) {
    this.#state[at >> 2] ^= byte << (8 * (at % 4));
  }
}

/** @param {Int32Array} state */
function permute(state) {
  const scratch = new Int32Array(2 * LANES);
  let register = 1;
  for (let round = 0; round < ROUNDS; round++) {
    theta(state, scratch);
    rhoAndPi(state, scratch);
    chi(scratch, state);
    // Iota: a shift register gives the bits of the round's constant.
    for (let power = 1; power <= 64; power *= 2) {
      if (register & 1) state[(power - 1) >> 5] ^= 1 << ((power - 1) % 32);
      register = (register << 1) ^ (register & 0x80 ? 0x171 : 0);
    }
  }
}

/**
 * @param {Int32Array} state
 * @param {Int32Array} parities
 */
function theta(state, parities) {
  parities.fill(0);
  for (let word = 0; word < state.length; word++) parities[word % 10] ^= state[word];
  for (let word = 0; word < state.length; word++) {
    const left = (word + 8) % 10;
    const right = (word + 2) % 10;
    state[word] ^= parities[left] ^ ((parities[right] << 1) | (parities[right ^ 1] >>> 31));
  }
}

/**
 * @param {Int32Array} from
 * @param {Int32Array} to
 */
function rhoAndPi(from, to) {
  to.set(from.subarray(0, 2));
  for (let step = 1, x = 1, y = 0; step < LANES; step++) {
    const bits = ((step * (step + 1)) / 2) % 64;
    const low = 2 * (x + 5 * y) + (bits >> 5);
    const high = low ^ 1;
    [x, y] = [y, (2 * x + 3 * y) % 5];
    // No lane turns by 0 or 32 bits, for which these shifts would be wrong.
    const shift = bits % 32;
    to[2 * (x + 5 * y)] = (from[low] << shift) | (from[high] >>> (32 - shift));
    to[2 * (x + 5 * y) + 1] = (from[high] << shift) | (from[low] >>> (32 - shift));
  }
}

/**
 * @param {Int32Array} from
 * @param {Int32Array} to
 */
function chi(from, to) {
  for (let word = 0; word < from.length; word++) {
    const row = word - (word % 10);
    to[word] = from[word] ^ (~from[row + ((word + 2) % 10)] & from[row + ((word + 4) % 10)]);
  }
}
