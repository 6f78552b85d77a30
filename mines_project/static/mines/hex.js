/** Browsers withhold `crypto.subtle` on plain HTTP, other than from localhost. */
export const CAN_HASH = Boolean(crypto.subtle);

const DIGIT_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const encoder = new TextEncoder();
const scratch = new Uint8Array(1024);

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  let digits = "";
  for (const byte of bytes) digits += DIGIT_PAIRS[byte];
  return digits;
}

/**
 * For WebCrypto, which copies its input at once: the next call overwrites these bytes. A new
 * buffer costs as much as hashing it.
 * @param {string} text
 */
export function borrowedUtf8(text) {
  const { read, written } = encoder.encodeInto(text, scratch);
  return read === text.length ? scratch.subarray(0, written) : encoder.encode(text);
}

/** Unlike `crypto.randomUUID`, this works on plain HTTP. */
export function randomHex() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

/** @param {string} text */
export async function sha256(text) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", borrowedUtf8(text))));
}
