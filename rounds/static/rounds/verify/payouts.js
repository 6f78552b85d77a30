// What picks are worth, which are legal, and when a round ends by itself.

/** @import { Fraction } from "./fractions.js" */
/** @import { Rules } from "./rules.js" */
/** @import { Support } from "./support.js" */

/** @typedef {{rules: Rules, support: Support, stake: bigint, cap: bigint | null}} Terms */

/** @param {Terms} terms @param {number} remaining  Boards still possible. @returns {Fraction} */
function multiplier({ rules, support }, remaining) {
  const top = rules.returnFactor[0] * BigInt(support.size);
  const bottom = rules.returnFactor[1] * BigInt(remaining);
  if (!rules.multiplierStep) return [top, bottom];
  const [step, per] = rules.multiplierStep;
  return [((top * per) / (bottom * step)) * step, per];
}

/** What banking would return. @param {Terms} terms @param {number[]} safePicks @returns {Fraction} */
export function grossAfter(terms, safePicks) {
  const [top, bottom] = multiplier(terms, terms.support.count(safePicks));
  const { stake, cap } = terms;
  return cap !== null && stake * top >= cap * bottom ? [cap, 1n] : [stake * top, bottom];
}

/** "active", unless the round settles here. @param {Terms} terms @param {number[]} safePicks */
export function statusAfter(terms, safePicks) {
  const { cells, mines } = terms.support;
  if (safePicks.length === 0) return "active";
  if (safePicks.length === cells - mines) return "cleared";
  if (terms.cap !== null) {
    const [top, bottom] = grossAfter(terms, safePicks);
    if (top === terms.cap * bottom) return "capped";
  }
  for (let cell = 0; cell < cells; cell += 1) {
    if (!whyDisabled(terms, safePicks, cell)) return "active";
  }
  return "capped";
}

/** Why the first pick that the rules forbid is forbidden. @param {Terms} terms @param {number[]} picks */
export function whyIllegal(terms, picks) {
  for (const [index, cell] of picks.entries()) {
    const before = picks.slice(0, index);
    const status = statusAfter(terms, before);
    if (status !== "active") return `The round is ${status} before cell ${cell} can be picked.`;
    const reason = whyDisabled(terms, before, cell);
    if (reason) return `Cell ${cell} ${reason}.`;
  }
  return null;
}

/** @param {Terms} terms @param {number[]} safePicks @param {number} cell */
function whyDisabled(terms, safePicks, cell) {
  if (cell < 0 || cell >= terms.support.cells) return "is not on the board";
  if (safePicks.includes(cell)) return "is already revealed";
  const remaining = terms.support.count([...safePicks, cell]);
  if (remaining === 0) return "is a mine on every remaining board";
  const limit = terms.rules.multiplierLimit;
  if (limit === undefined) return null;
  const [top, bottom] = multiplier(terms, remaining);
  return top > limit * bottom ? `would pay more than ${limit}× the stake` : null;
}
