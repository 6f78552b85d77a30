// The verifier: from the form to a verdict, with every step between.

/** @import { Game } from "../types.js" */
import { Problem, request } from "../../mines/api.js";
import { byId, element, embedded, setText } from "../../mines/dom.js";
import { CAN_HASH, hex, sha256 } from "../../mines/hex.js";
import { Board } from "../board.js";
import { BadField, readFields } from "./fields.js";
import { deal } from "./rules.js";

/** @typedef {ReturnType<typeof readFields>} Fields */

/** @type {Game[]} Every rules version, oldest first. */
const games = embedded("games");
const form = /** @type {HTMLFormElement} */ (byId("verifier"));
let edition = 0;

// Made now, since a new board fetches its icons and the verifier must work offline.
const boards = games.map((game) => {
  const root = byId("dealt").appendChild(element("div"));
  return { root, board: new Board(root, game) };
});

/** A verdict must never stand beside values that it was not reached from. */
function clear() {
  edition += 1;
  byId("verdict").replaceChildren();
  byId("result").hidden = true;
  byId("working").hidden = true;
  for (const field of form.elements) field.removeAttribute("aria-invalid");
}

async function verify() {
  clear();
  const begun = edition;
  try {
    const fields = readFields(new FormData(form), games);
    const working = CAN_HASH ? await deal(fields.rules, fields.mines, fields.inputs) : null;
    const { board, server_seed_hash: hash } = working
      ? { board: working.mines, server_seed_hash: await sha256(fields.inputs.serverSeed) }
      : await askServer(fields, fields.inputs.serverSeed);
    const verdicts = [await judgeSeed(fields, hash), judgeBoard(fields, board)];
    if (begun !== edition) return;
    byId("verdict").replaceChildren(...verdicts);
    showBoard(fields.game, board);
    if (working) showWorking(working, hash);
  } catch (error) {
    if (!(error instanceof BadField || error instanceof Problem)) throw error;
    byId("verdict").replaceChildren(notice("error", error.message));
    if (error instanceof BadField) byId(error.field).setAttribute("aria-invalid", "true");
  }
  byId("verdict").scrollIntoView({ block: "nearest" });
}

/** @param {Fields} fields @param {string} seed @returns {Promise<{board: number[], server_seed_hash: string}>} */
function askServer({ game, mines, inputs }, seed) {
  const seeds = { server_seed: seed, client_seed: inputs.clientSeed, nonce: String(inputs.nonce) };
  const body = { ...seeds, mines, rules_version: game.rules_version };
  return request(`games/${game.id}/draw/`, { body });
}

/** @param {Fields} fields @param {string} hash */
async function judgeSeed(fields, hash) {
  const { commitment, inputs } = fields;
  if (!commitment) return notice("info", `No commitment was given. This seed's is ${hash}.`);
  if (commitment === hash) return notice("success", "The server seed matches its commitment.");
  const mismatch = "The server seed does not match its commitment.";
  if (inputs.serverSeed.toLowerCase() === commitment) {
    return notice("error", `${mismatch} That is the commitment itself: rotate to reveal the seed.`);
  }
  const cases = { lower: inputs.serverSeed.toLowerCase(), upper: inputs.serverSeed.toUpperCase() };
  for (const [name, seed] of Object.entries(cases)) {
    if (seed === inputs.serverSeed) continue;
    const other = CAN_HASH ? await sha256(seed) : (await askServer(fields, seed)).server_seed_hash;
    if (other === commitment) {
      return notice("error", `${mismatch} Letter case is the cause: it matches in ${name} case.`);
    }
  }
  return notice("error", `${mismatch} Its SHA-256 is ${hash}.`);
}

/** @param {Fields} fields @param {number[]} board */
function judgeBoard({ claimed }, board) {
  const cells = board.join(", ");
  if (!claimed) return notice("info", `These seeds put the mines on ${cells}.`);
  if (claimed.join(", ") === cells)
    return notice("success", "These seeds give the board that you were shown.");
  return notice(
    "error",
    `These seeds put the mines on ${cells}, but you were shown ${claimed.join(", ")}.`,
  );
}

/** @param {string} level @param {string} text */
function notice(level, text) {
  return element("p", { class: `notice ${level}` }, text);
}

/** @param {Game} game @param {number[]} mines */
function showBoard(game, mines) {
  for (const { root, board } of boards) {
    root.hidden = board.game !== game;
    board.show({ odds: null, stake: 0, mines: root.hidden ? null : mines });
  }
  setText("mine-cells", mines.join(", "));
  byId("result").hidden = false;
}

/** @param {Awaited<ReturnType<typeof deal>>} working @param {string} hash */
function showWorking({ blocks, method, steps, conclusion }, hash) {
  const row = (/** @type {string[]} */ ...cells) =>
    element("tr", {}, ...cells.map((text) => element("td", {}, text)));
  setText("seed-hash", hash);
  setText("method", method);
  setText("conclusion", conclusion);
  byId("blocks").replaceChildren(
    ...blocks.map(({ message, digest }) =>
      row(message, hex(new Uint8Array(digest)).replace(/.{8}(?!$)/g, "$& ")),
    ),
  );
  byId("steps").replaceChildren(
    ...steps.map(({ word, sum, effect }) => row(word.toString(16).padStart(8, "0"), sum, effect)),
  );
  byId("working").hidden = false;
}

form.addEventListener("input", clear);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  verify();
});
// Before this script runs, the bare form would send the seeds to the server.
byId("verify").removeAttribute("disabled");

byId("in-browser").hidden = !CAN_HASH;
byId("on-server").hidden = CAN_HASH;

const query = new URLSearchParams(location.search);
// A link that names no version is older than any second version.
if (query.has("server_seed") && !query.get("rules_version")) query.set("rules_version", "1");
for (const [name, value] of query) {
  const field = form.elements.namedItem(name);
  if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) field.value = value;
}
// Seeds alone, with the form's own game and nonce, would show a board that nobody played.
if (["server_seed", "game", "mines", "nonce"].every((name) => query.get(name))) verify();
