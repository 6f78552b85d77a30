// Remembers what the server showed this browser, and notices when it later says otherwise.
//
// Only facts that can never change are compared: the hash of ledger entry n, and the commitments
// of pair n. Play from another device adds facts, and so raises no alarm.

/** @import { Head, Pair, PlayerState } from "../types.js" */
import { request } from "../../mines/api.js";
import { CAN_HASH, sha256 } from "../../mines/hex.js";
import { recall, remember } from "../../mines/storage.js";

const HEADS_BETWEEN_REVIEWS = 100;
const PAIRS_KEPT = 10;

/**
 * @typedef {object} Memory
 * @property {string} wallet
 * @property {Record<string, string>} heads  Hashes by sequence.
 * @property {Record<string, {hash: string, next: string, client: string, used: number}>} pairs
 * @property {string[]} alarms
 * @property {Record<string, "new" | "read">} reseeds  By the commitment that each began.
 */

/** @typedef {Pair & {server_seed?: string | null, nonce?: number, rounds?: number}} AnyPair */

export class TamperWatch {
  /** Whether the memory outlasts the page. */
  durable = true;

  /** By name, so that a new wallet id wipes nothing quietly. @param {PlayerState["player"]} player */
  constructor({ name, wallet }) {
    this.key = `witness.${name}`;
    this.wallet = wallet;
  }

  /** Read afresh each time, because other tabs write it too. @returns {Memory} */
  get memory() {
    const blank = { wallet: this.wallet, heads: {}, pairs: {}, alarms: [], reseeds: {} };
    const saved = { ...blank, ...recall(this.key) };
    if (saved.wallet === this.wallet) return saved;
    const alarm =
      `Your name had wallet ${saved.wallet}, and now has ${this.wallet}. ` +
      "Unless you made a new account, your history was replaced.";
    return { ...blank, alarms: [...saved.alarms, alarm] };
  }

  get reviewDue() {
    return Object.keys(this.memory.heads).length >= HEADS_BETWEEN_REVIEWS;
  }

  /** @param {Head} head */
  noteHead({ sequence, hash }) {
    this.#change(({ heads, alarms }) => {
      const shown = heads[sequence] ?? hash;
      if (shown !== hash)
        alarms.push(`Ledger entry ${sequence} had the hash ${shown}, and now has ${hash}.`);
      heads[sequence] = hash;
    });
  }

  /** @param {AnyPair} pair */
  async notePair(pair) {
    const {
      number,
      server_seed_hash: hash,
      next_server_seed_hash: next,
      client_seed: client,
    } = pair;
    this.#change(({ pairs, alarms, reseeds }) => {
      const [shown, promised] = [pairs[number], pairs[number - 1]?.next];
      const now = { hash, next, client, used: pair.nonce ?? pair.rounds ?? 0 };
      for (const [fact, name] of PAIR_FACTS) {
        if (shown && shown[fact] !== now[fact]) {
          alarms.push(
            `The ${name} of seed pair ${number} was ${shown[fact]}, and now is ${now[fact]}.`,
          );
        }
      }
      if (pair.origin === "reseed") reseeds[hash] ??= "new";
      else if (!shown && promised && promised !== hash) {
        alarms.push(`The next seed was promised as ${promised}, but pair ${number} uses ${hash}.`);
      }
      pairs[number] = { ...now, used: Math.max(now.used, shown?.hash === hash ? shown.used : 0) };
      for (const old of Object.keys(pairs).slice(0, -PAIRS_KEPT)) delete pairs[old];
    });
    if (CAN_HASH && pair.server_seed && (await sha256(pair.server_seed)) !== hash) {
      this.alarm(
        `The revealed seed of pair ${number}, ${pair.server_seed}, does not match its commitment ${hash}.`,
      );
    }
  }

  /** Asks the server about everything remembered. Its answer is newer than any of it. */
  async review() {
    const asked = this.memory;
    const sequences = Object.keys(asked.heads).slice(0, 2 * HEADS_BETWEEN_REVIEWS);
    const numbers = Object.keys(asked.pairs).flatMap((number) => [
      Number(number),
      Number(number) + 1,
    ]);
    const query = `entries=${sequences}&pairs=${[...new Set(numbers)]}`;
    /** @type {{head: Head, entries: Head[], pairs: AnyPair[]}} */
    const { head, entries, pairs } = await request(`/fairness/record/?${query}`);

    for (const entry of entries) this.noteHead(entry);
    this.#change((memory) => {
      const gone = sequences.findLast(
        (each) => !entries.some(({ sequence }) => sequence === Number(each)),
      );
      if (gone) {
        memory.alarms.push(
          `Ledger entry ${gone}, with the hash ${asked.heads[gone]}, is gone. The ledger now ends at entry ${head.sequence}.`,
        );
      }
      // The newest hash covers all the entries before it.
      for (const sequence of sequences) delete memory.heads[sequence];
      for (const [number, { hash, used }] of Object.entries(asked.pairs)) {
        const pair = pairs.find((each) => each.number === Number(number));
        if (!pair) {
          memory.alarms.push(`Seed pair ${number}, with the commitment ${hash}, is gone.`);
          delete memory.pairs[number];
        } else if ((pair.rounds ?? 0) < used && memory.pairs[number]) {
          memory.alarms.push(
            `Seed pair ${number} had dealt ${used} of your rounds, and now admits to ${pair.rounds}.`,
          );
          memory.pairs[number].used = 0;
        }
      }
    });
    this.noteHead(head);
    for (const pair of pairs) await this.notePair(pair);
  }

  /** @param {string} text */
  alarm(text) {
    this.#change(({ alarms }) => alarms.push(text));
  }

  dismissAlarms() {
    this.#change(({ alarms }) => alarms.splice(0));
  }

  dismissReseeds() {
    this.#change(({ reseeds }) => {
      for (const hash of Object.keys(reseeds)) reseeds[hash] = "read";
    });
  }

  /** @param {(memory: Memory) => unknown} edit */
  #change(edit) {
    const { memory } = this;
    edit(memory);
    this.durable = remember(this.key, { ...memory, alarms: [...new Set(memory.alarms)] });
  }
}

const PAIR_FACTS = /** @type {const} */ ([
  ["hash", "commitment"],
  ["next", "next commitment"],
  ["client", "client seed"],
]);
