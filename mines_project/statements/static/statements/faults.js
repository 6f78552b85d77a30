// What a check expected, beside what it found.

const LONGEST_SHOWN = 160;
const UNPRINTABLE = /(?! )[\p{C}\p{Z}]/gu;

/** @typedef {{what: string, expected: unknown, found: unknown}} Mismatch */

/**
 * @typedef {object} Place
 * @property {number} line
 * @property {string | null} [round]
 * @property {bigint} [entry]
 * @property {bigint} [pair]
 */

/** @typedef {Mismatch & Place} Fault */

/** @param {string} what @param {unknown} expected @param {unknown} found @returns {Mismatch} */
export function mismatch(what, expected, found) {
  return { what, expected, found };
}

/** Of these triples, the ones that do not agree. @param {[string, unknown, unknown][]} compared */
export function differing(...compared) {
  return compared.filter((each) => each[1] !== each[2]).map((each) => mismatch(...each));
}

/** A value that nobody vouches for, as one short line with nothing invisible. @param {unknown} value */
export function shown(value) {
  const escaped = (/** @type {string} */ each) => `\\u{${each.codePointAt(0)?.toString(16)}}`;
  const text = String(value ?? "none").replace(UNPRINTABLE, escaped) || "''";
  const half = LONGEST_SHOWN / 2;
  return text.length <= LONGEST_SHOWN ? text : `${text.slice(0, half)}…${text.slice(-half)}`;
}

/** @param {Fault} fault */
export function faultText({ line, pair, entry, round, what, expected, found }) {
  const place = Object.entries({ "seed pair": pair, entry, round })
    .filter(([, key]) => key !== undefined && key !== null)
    .map(([name, key]) => `${name} ${shown(key)}`)
    .join(", ");
  const told = `${what}: expected ${shown(expected)}, found ${shown(found)}`;
  return `line ${line}: ${place ? `${place}: ` : ""}${told}`;
}
