// From seeds to the stream of 32-bit words that every draw consumes.

import { hex } from "../../mines/hex.js";

export const WORD_RANGE = 2 ** 32;

/** @typedef {{serverSeed: string, clientSeed: string, nonce: bigint}} Inputs */

const encoder = new TextEncoder();

/** @type {{seed: string, key: Promise<CryptoKey>} | undefined} One seed deals many rounds in a row. */
let latest;

/** @param {string} seed */
function keyOf(seed) {
  if (latest?.seed !== seed) {
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    // HMAC pads its key with zeros, and WebCrypto refuses an empty one.
    const bytes = encoder.encode(seed || "\0");
    latest = { seed, key: crypto.subtle.importKey("raw", bytes, algorithm, false, ["sign"]) };
  }
  return latest.key;
}

export class Words {
  /** @type {{message: string, digest: string}[]} Every block made so far. */
  blocks = [];
  /** @type {number[]} */
  #waiting = [];

  /** @param {Inputs} inputs */
  constructor(inputs) {
    this.inputs = inputs;
  }

  async next() {
    if (this.#waiting.length === 0) await this.#makeBlock();
    return /** @type {number} */ (this.#waiting.shift());
  }

  async #makeBlock() {
    const { serverSeed, clientSeed, nonce } = this.inputs;
    const message = `${clientSeed}:${nonce}:${this.blocks.length}`;
    const bytes = await crypto.subtle.sign(
      "HMAC",
      await keyOf(serverSeed),
      encoder.encode(message),
    );
    const view = new DataView(bytes);
    this.#waiting = Array.from({ length: 8 }, (_, index) => view.getUint32(4 * index));
    this.blocks.push({ message, digest: hex(new Uint8Array(bytes)) });
  }
}
