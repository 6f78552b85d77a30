// The fairness panel and the tamper watch's warnings.

/** @import { Seeds } from "./seeds.js" */
import { byId, element, setText } from "../../mines/dom.js";
import { CAN_HASH, randomHex } from "../../mines/hex.js";
import { trimClientSeed } from "./client-seed.js";

export class Panel {
  /** @param {Seeds} seeds @param {() => void} [onRotated] */
  constructor(seeds, onRotated) {
    this.seeds = seeds;
    const input = /** @type {HTMLInputElement} */ (byId("new-client-seed"));
    byId("rotation").addEventListener("submit", (event) => {
      event.preventDefault();
      seeds.actions.run(async () => {
        const revealed = await seeds.rotate(trimClientSeed(input.value) || randomHex());
        input.value = "";
        const seed = element("code", {}, revealed.server_seed ?? "");
        seeds.actions.say("success", "A new pair is active. The old server seed was ", seed, ".");
        onRotated?.();
      });
    });
    // A click before this script runs would send the bare form, and rotate nothing.
    byId("rotate").removeAttribute("disabled");
    // The second click of a double click would rotate again.
    byId("rotate").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
    byId("dismiss-alarms").addEventListener("click", () => {
      seeds.tamperWatch.dismissAlarms();
      this.show();
    });
    byId("dismiss-reseed").addEventListener("click", () => {
      seeds.tamperWatch.dismissReseeds();
      this.show();
    });
  }

  show() {
    const { pair, head, tamperWatch } = this.seeds;
    const { alarms, reseeds } = tamperWatch.memory;
    setText("commitment", pair.server_seed_hash);
    setText("next-commitment", pair.next_server_seed_hash);
    setText("client-seed", pair.client_seed);
    setText("nonce", String(pair.nonce));
    setText("ledger-head", `${head.sequence}:${head.hash}`);
    byId("server-made").hidden = pair.client_seed_source !== "server";
    byId("cannot-remember").hidden = tamperWatch.durable;
    byId("cannot-hash").hidden = CAN_HASH;
    byId("reseed").hidden = !Object.values(reseeds).includes("new");
    byId("alarm").hidden = alarms.length === 0;
    if (byId("alarms").textContent !== alarms.join("")) {
      byId("alarms").replaceChildren(...alarms.map((text) => element("li", {}, text)));
    }
  }
}
