// Proves that a statement extends what a player kept: an earlier statement, or a head.

/** @import { Mismatch } from "./faults.js" */
/** @import { Fields, HistoryRecord, Round } from "./records.js" */
/** @import { SignedFile } from "./signed-file.js" */
import { differing, mismatch } from "./faults.js";
import { SHAPES } from "./records.js";

/** @typedef {{sequence: bigint, hash: string}} Head */

export class NotedHeads {
  /** @type {{head: Head, hash: string}[]} Each with the hash that its entry has now. */
  changed = [];
  /** @type {Head | null} The newest that the ledger does not reach. */
  missing = null;
  #ahead;

  /** @param {Head[]} heads */
  constructor(heads) {
    this.#ahead = heads.toSorted((a, b) => Number(b.sequence - a.sequence));
  }

  /** @param {HistoryRecord} record @returns {Generator<Mismatch>} */
  *compare(record) {
    while (record.type === "entry" && this.#ahead.at(-1)?.sequence === record.sequence) {
      const head = /** @type {Head} */ (this.#ahead.pop());
      if (head.hash === record.hash) continue;
      this.changed.push({ head, hash: record.hash });
      yield mismatch("hash of the noted head", head.hash, record.hash);
    }
    if (record.type === "wallet" && this.#ahead.length) {
      this.missing = this.#ahead[0];
      const noted = `${this.missing.sequence} entries or more, as in the noted head`;
      yield mismatch("length of the ledger", noted, record.sequence);
    }
  }
}

/** What became of the earlier statement's history, from the first record that differs. */
class Divergence {
  /** @type {Map<string, Round>} The earlier rounds that the later statement has yet to show. */
  #rounds = new Map();
  /** @type {Set<string | null>} Their ids, and the hashes of the entries among them. */
  #known = new Set();
  /** Rounds that are still there, but not as they were. */
  changed = 0;
  /** Whether all that differs is the end of the history, as after restoring a backup. */
  isRollback = true;
  balanceBefore = 0n;

  /** @param {bigint} balance  Where the two histories part. */
  constructor(balance) {
    /** After the last of the earlier history that the later one has. */
    this.balanceAfter = balance;
  }

  get gone() {
    return this.#rounds.size;
  }

  /** @param {HistoryRecord} record */
  takeEarlier(record) {
    if (record.type === "round") this.#rounds.set(record.id, record);
    if (record.type === "entry") this.#known.add(record.round ?? record.hash);
    if (record.type === "wallet") this.balanceBefore = record.balance;
  }

  /** @param {HistoryRecord} record */
  takeLater(record) {
    if (record.type === "entry" && this.#known.has(record.round ?? record.hash)) {
      this.balanceAfter = record.balance;
    }
    const earlier = record.type === "round" && this.#rounds.get(record.id);
    if (!earlier) return;
    const isNext = this.#rounds.keys().next().value === record.id;
    if (!isNext || this.changed) this.isRollback = false;
    this.#rounds.delete(record.id);
    if (outcomeDiffers(earlier, /** @type {Round} */ (rewound(record, earlier)))) {
      this.changed += 1;
      // A backup holds a round as it stood, and the reseed that follows voids it.
      if (!["active", "voided"].includes(record.status)) this.isRollback = false;
    }
  }
}

/** Read in step with the later one, which must begin with the very same records. */
export class EarlierStatement {
  /** @type {Divergence | null} */
  divergence = null;
  #inStep = true;
  #balance = 0n;

  /** @param {SignedFile} file */
  constructor(file) {
    this.file = file;
  }

  /** @param {HistoryRecord} record */
  async compare(record) {
    const found = this.#inStep ? await this.#compareNext(record) : [];
    this.divergence?.takeLater(record);
    if (record.type === "entry") this.#balance = record.balance;
    return found;
  }

  async finish() {
    while (await this.file.next());
    if (this.file.isGenuine) return [];
    return [mismatch("signature of the earlier statement", "a valid one", "an invalid one")];
  }

  /** @param {HistoryRecord} record */
  async #compareNext(record) {
    const earlier = await this.file.next();
    if (!earlier || earlier.type === "wallet") {
      this.#inStep = false;
      return [];
    }
    const place = `on line ${this.file.line} of the earlier statement`;
    const found = differences(earlier, rewound(record, earlier), place);
    if (found.length) {
      // Past the first difference, every hash differs too.
      this.#inStep = false;
      this.divergence = new Divergence(this.#balance);
      /** @type {HistoryRecord | null} */
      let rest = earlier;
      for (; rest; rest = await this.file.next()) this.divergence.takeEarlier(rest);
    }
    return found;
  }
}

/**
 * An active pair may since have been retired, and an open round played on.
 * @param {HistoryRecord} record @param {HistoryRecord} earlier @returns {HistoryRecord}
 */
function rewound(record, earlier) {
  if (record.type === "pair" && earlier.type === "pair" && earlier.retired_at === null) {
    return { ...record, server_seed: null, retired_at: null };
  }
  if (record.type !== "round" || earlier.type !== "round" || earlier.status !== "active") {
    return record;
  }
  // A pick that was shown to be safe cannot become the mine that lost the round.
  if (record.status === "lost" && record.picks === earlier.picks) return record;
  const goesOn = !earlier.picks || `${record.picks},`.startsWith(`${earlier.picks},`);
  const unsettled = { status: "active", board: null, gross: null, credit: null, ended_at: null };
  return { ...record, ...unsettled, picks: goesOn ? earlier.picks : record.picks };
}

/** @param {HistoryRecord} earlier @param {HistoryRecord} later @param {string} place */
function differences(earlier, later, place) {
  if (earlier.type !== later.type) {
    return [mismatch(`record ${place}`, describe(earlier), describe(later))];
  }
  const [before, after] = /** @type {Fields[]} */ ([earlier, later]);
  return Object.keys(SHAPES[earlier.type]).flatMap((name) =>
    differing([`${name} ${place}`, before[name], after[name]]),
  );
}

/** @param {Round} earlier @param {Round} later */
function outcomeDiffers(earlier, later) {
  const names = /** @type {const} */ (["stake", "status", "picks", "board", "gross"]);
  return names.some((name) => earlier[name] !== later[name]);
}

/** @param {HistoryRecord} record */
function describe(record) {
  if (record.type === "entry") return `entry ${record.sequence}`;
  if (record.type === "round") return `round ${record.id}`;
  return record.type === "pair" ? `seed pair ${record.number}` : "the end of the history";
}
