// From seeds to the stream of 32-bit words that every draw consumes.

import { borrowedUtf8 } from "../../mines/hex.js";

export const WORD_RANGE = 2 ** 32;

/** @typedef {{serverSeed: string, clientSeed: string, nonce: bigint}} Inputs */

/** @type {{seed: string, key: Promise<CryptoKey>} | undefined} One seed deals many rounds in a row. */
let latest;

/** @param {string} seed */
function keyOf(seed) {
  if (latest?.seed !== seed) {
    const algorithm = { name: "HMAC", hash: "SHA-256" };
    // HMAC pads its key with zeros, and WebCrypto refuses an empty one.
    const bytes = borrowedUtf8(seed || "\0");
    latest = { seed, key: crypto.subtle.importKey("raw", bytes, algorithm, false, ["sign"]) };
  }
  return latest.key;
}

export class Words {
  /** @type {{message: string, digest: ArrayBuffer}[]} Every block made so far. */
  blocks = [];
  #taken = 0;

  /** @param {Inputs} inputs */
  constructor(inputs) {
    this.inputs = inputs;
  }

  async next() {
    const [block, place] = [Math.floor(this.#taken / 8), this.#taken % 8];
    if (place === 0) await this.#makeBlock();
    this.#taken += 1;
    return new DataView(this.blocks[block].digest).getUint32(4 * place);
  }

  async #makeBlock() {
    const { serverSeed, clientSeed, nonce } = this.inputs;
    const message = `${clientSeed}:${nonce}:${this.blocks.length}`;
    const key = await keyOf(serverSeed);
    const digest = await crypto.subtle.sign("HMAC", key, borrowedUtf8(message));
    this.blocks.push({ message, digest });
  }
}
