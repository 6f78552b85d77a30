/** @import { PlayerState } from "../types.js" */
import { byId, embedded } from "../../mines/dom.js";
import { Actions } from "../actions.js";
import { Panel } from "./panel.js";
import { Seeds } from "./seeds.js";

/** @type {PlayerState} */
const state = embedded("state");

/** @type {Actions} */
export const actions = new Actions(byId("notices"), {
  catchUp: () => seeds.catchUp(),
  onChange: () => panel.show(),
});
export const seeds = new Seeds(state, actions);

// The server lists the pair just revealed, or leads on to the verifier. An alarm is read first.
const panel = new Panel(seeds, () => {
  if (seeds.tamperWatch.memory.alarms.length === 0) location.reload();
});

/** After a rotation that must not reload the page. If this fails, the list is merely behind. */
export async function showPastPairs() {
  const page = await fetch(location.pathname, { signal: AbortSignal.timeout(20_000) })
    .then((reply) => reply.text())
    .catch(() => "");
  const list = new DOMParser().parseFromString(page, "text/html").getElementById("past-pairs");
  if (list) byId("past-pairs").replaceWith(list);
}

panel.show();
seeds.review();
