// A support is the set of boards that a game can deal for one mine count.

export class Support {
  /** @type {Map<number, number>} Counts already made. A long history repeats most of them. */
  #counts = new Map();

  /**
   * @param {number} cells
   * @param {number} mines
   * @param {(mask: number) => boolean} [allows]  Bit i is cell i. Without it, every board is allowed.
   */
  constructor(cells, mines, allows) {
    this.cells = cells;
    this.mines = mines;
    this.isListed = Boolean(allows);
    /** Ascending bitmasks, where the boards are listed. */
    this.boards = allows ? [...masksOf(cells, mines)].filter(allows) : [];
    this.size = this.count([]);
  }

  /** The boards that have no mine on any of these cells. @param {number[]} safeCells */
  count(safeCells) {
    const key = this.isListed
      ? safeCells.reduce((mask, cell) => mask | (1 << cell), 0)
      : this.cells - safeCells.length;
    let count = this.#counts.get(key);
    if (count === undefined) {
      count = this.isListed
        ? this.boards.reduce((sum, board) => sum + Number(!(board & key)), 0)
        : binomial(key, this.mines);
      this.#counts.set(key, count);
    }
    return count;
  }
}

/** Ascending. @param {number} cells @param {number} mines @returns {Generator<number>} */
function* masksOf(cells, mines, higher = 0) {
  if (mines === 0) yield higher;
  for (let top = mines - 1; mines > 0 && top < cells; top += 1) {
    yield* masksOf(top, mines - 1, higher + 2 ** top);
  }
}

/** @param {number} n @param {number} k */
function binomial(n, k) {
  let ways = 1n;
  for (let taken = 0; taken < k; taken += 1) ways = (ways * BigInt(n - taken)) / BigInt(taken + 1);
  return Number(ways);
}
