// The draws, written from the rules as a second implementation. Each shows its working.

/** @import { Game } from "../types.js" */
/** @import { Inputs } from "./words.js" */
import { WORD_RANGE, Words } from "./words.js";

/**
 * @typedef {object} Working
 * @property {number[]} mines
 * @property {string} method
 * @property {{word: number, sum: string, effect: string}[]} steps
 * @property {string} conclusion
 */

const BIAS = "Scaling a word has a relative bias below 5 × 10⁻⁹.";

/** Doubles hold these products exactly. @param {number} word @param {number} choices */
function scale(word, choices) {
  const index = Math.floor((word * choices) / WORD_RANGE);
  return { index, sum: `⌊${word} × ${choices} / 2³²⌋ = ${index}` };
}

/** @param {number} length */
const upTo = (length) => Array.from({ length }, (_, index) => index);

/** @param {number} mask */
const cellsOf = (mask) => upTo(16).filter((cell) => (mask >> cell) & 1);

/** @type {number[][]} Ascending bitmasks, by mine count. */
const supports = [];

/** @param {number} mines */
function prefixSupport(mines) {
  supports[mines] ??= upTo(2 ** 16).filter((mask) => {
    let count = 0;
    for (let rest = mask; rest; rest &= rest - 1) count += 1;
    return count === mines && obeysPrefixRule(cellsOf(mask));
  });
  return supports[mines];
}

/** @param {number[]} cells */
function obeysPrefixRule(cells) {
  return [1, 2, 3, 4].every(
    (k) =>
      cells.filter((cell) => cell < 4 * k).length >= cells.filter((cell) => cell % 4 < k).length,
  );
}

/** @typedef {(words: Pick<Words, "next">, count: number, cells: number) => Promise<Working>} Draw */
/** @type {Record<string, Draw>} By game and rules version. */
export const DRAWS = {
  async "prefix/1"(words, count) {
    const support = prefixSupport(count);
    const limit = WORD_RANGE - (WORD_RANGE % support.length);
    const steps = [];
    let word = await words.next();
    for (; word >= limit; word = await words.next()) {
      steps.push({ word, sum: `${word} ≥ ${limit}`, effect: "Skip it" });
    }
    const index = word % support.length;
    steps.push({
      word,
      sum: `${word} mod ${support.length} = ${index}`,
      effect: `Take board ${index}`,
    });
    const bits = support[index].toString(2).padStart(16, "0");
    return {
      mines: cellsOf(support[index]),
      method:
        `Number the ${support.length} boards that obey the prefix rule from 0, by ascending bitmask. ` +
        `The first word below ${limit} chooses one, and each is exactly as likely.`,
      steps,
      conclusion: `Board ${index} has the bitmask ${bits}, whose last bit is cell 0.`,
    };
  },

  async "classic/1"(words, count, cells) {
    const tiles = upTo(cells);
    const steps = [];
    for (let place = cells - 1; place >= 1; place -= 1) {
      const word = await words.next();
      const { index, sum } = scale(word, place + 1);
      [tiles[place], tiles[index]] = [tiles[index], tiles[place]];
      steps.push({ word, sum, effect: `Swap places ${place} and ${index}` });
    }
    return {
      mines: tiles.slice(0, count),
      method: `Lay out tiles 0 to ${cells - 1} and shuffle them, with one word for each swap. ${BIAS}`,
      steps,
      conclusion: `The tiles end as ${tiles.join(", ")}. The mines are the first ${count}.`,
    };
  },

  async "minefield/1"(words, count, cells) {
    const tiles = upTo(cells);
    const mines = [];
    const steps = [];
    while (mines.length < count) {
      const word = await words.next();
      const { index, sum } = scale(word, tiles.length);
      mines.push(...tiles.splice(index, 1));
      steps.push({ word, sum, effect: `Take tile ${mines.at(-1)}` });
    }
    return {
      mines,
      method: `Lay out tiles 0 to ${cells - 1}. Each word takes one of those left, by its place. ${BIAS}`,
      steps,
      conclusion: "The tiles taken hold the mines.",
    };
  },
};

/** @param {Game} game */
export const drawOf = (game) => DRAWS[`${game.id}/${game.rules_version}`];

/** @param {Game} game @param {number} mines @param {Inputs} inputs */
export async function deal(game, mines, inputs) {
  const words = new Words(inputs);
  const working = await drawOf(game)(words, mines, game.rows * game.columns);
  return { ...working, mines: working.mines.toSorted((a, b) => a - b), blocks: words.blocks };
}
