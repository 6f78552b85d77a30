// What a sound statement leaves unproved, for the player to weigh.

/** @import { Entry, Pair, Round } from "./records.js" */
import { counted, wholeText } from "../mines/numbers.js";
import { shown } from "./faults.js";
import { TIME } from "./pair-checks.js";

const REMEMBERED_CLIENT_SEEDS = 10_000;
const PAIRS_NAMED = 8;
const CLOCKS_MAY_DIFFER_MS = 5 * 60 * 1000;

/** A count of seed pairs and their rounds, with the numbers of the first few. */
class SomePairs {
  count = 0;
  rounds = 0;
  /** @type {bigint[]} */
  #numbers = [];

  /** @param {Pair} pair */
  add(pair) {
    this.count += 1;
    if (this.count <= PAIRS_NAMED) this.#numbers.push(pair.number);
  }

  toString() {
    const more = this.count > PAIRS_NAMED ? ` and ${wholeText(this.count - PAIRS_NAMED)} more` : "";
    return `pair${this.count > 1 ? "s" : ""} ${this.#numbers.join(", ")}${more}`;
  }
}

export class Caveats {
  revealed = new SomePairs();
  unrevealed = new SomePairs();
  lost = new SomePairs();
  #reseeds = new SomePairs();
  #serverChosen = new SomePairs();
  #repeated = new SomePairs();
  #voidedRounds = 0;
  #futureEntries = 0;
  #furthestTime = "";
  #present;
  /** @type {Set<string>} */
  #clientSeeds = new Set();
  /** @type {SomePairs[]} */
  #current = [];

  /** @param {string} issuedAt */
  constructor(issuedAt) {
    const issued = (TIME.test(issuedAt) && Date.parse(issuedAt)) || Number.POSITIVE_INFINITY;
    this.#present = new Date(Math.min(issued, Date.now()) + CLOCKS_MAY_DIFFER_MS).toISOString();
  }

  /** @param {Pair} pair */
  takePair(pair) {
    const withoutSeed = pair.retired_at === null ? this.unrevealed : this.lost;
    this.#current = [pair.server_seed === null ? withoutSeed : this.revealed];
    if (pair.origin === "reseed") this.#current.push(this.#reseeds);
    if (pair.client_seed_source === "server") this.#current.push(this.#serverChosen);
    if (this.#wasUsed(pair.client_seed)) this.#current.push(this.#repeated);
    for (const group of this.#current) group.add(pair);
  }

  /** @param {Round} round */
  takeRound(round) {
    if (round.status === "voided") this.#voidedRounds += 1;
    for (const group of this.#current) group.rounds += 1;
  }

  /** @param {Entry} entry */
  takeEntry({ created_at: time }) {
    if (time <= this.#present) return;
    this.#futureEntries += 1;
    this.#furthestTime = time;
  }

  *sentences() {
    const [chosen, repeated] = [this.#serverChosen, this.#repeated];
    if (this.#reseeds.count) {
      yield `The operator reseeded (${this.#reseeds}), which sets aside the seed that was ` +
        `promised next. It voided ${counted(this.#voidedRounds, "round")}.`;
    }
    if (this.lost.count) {
      yield `The server seed of ${this.lost} was lost in a reseed and never revealed, so the ` +
        `boards of ${counted(this.lost.rounds, "round")} can never be checked.`;
    }
    if (chosen.rounds) {
      yield `The server chose the client seed of ${chosen}, so it could have chosen the boards ` +
        `of ${counted(chosen.rounds, "round")}.`;
    }
    if (repeated.count) {
      yield `A client seed repeats an earlier one in ${repeated} ` +
        `(${counted(repeated.rounds, "round")}). ` +
        "A server that can guess your client seed can choose your boards.";
    }
    if (this.#futureEntries) {
      const count = this.#futureEntries;
      yield `${wholeText(count)} ledger ${count === 1 ? "entry is" : "entries are"} dated in the ` +
        `future, up to ${shown(this.#furthestTime)}. A wrong clock does this, on the server or ` +
        "on this device. No board or coin depends on a date.";
    }
  }

  /** @param {string} clientSeed */
  #wasUsed(clientSeed) {
    const wasUsed = this.#clientSeeds.delete(clientSeed);
    this.#clientSeeds.add(clientSeed);
    if (this.#clientSeeds.size > REMEMBERED_CLIENT_SEEDS) {
      const [oldest] = this.#clientSeeds;
      this.#clientSeeds.delete(oldest);
    }
    return wasUsed;
  }
}
