// Draws the table as it stands.

/** @import { Board } from "../board.js" */
/** @import { Game, Odds, Round } from "../types.js" */
/** @import { Comment } from "./commentary.js" */
/** @import { Table } from "./table.js" */
/** @import { Terms } from "./terms.js" */
import { byId, element, setText } from "../../mines/dom.js";
import { carryText, counted, multiplierText, signedText, wholeText } from "../../mines/numbers.js";
import { describeEnded, describeOffer, describeOpen } from "./commentary.js";
import { safePicks, showLadder, showSupport } from "./gauges.js";
import { conditions } from "./hooks.js";

/** @param {{table: Table, terms: Terms, board: Board, games: Game[]}} parts */
export function draw({ table, terms, board, games }) {
  const { game, round, openRound, elsewhere, wallet } = table;
  terms.show(openRound, wallet.balance);
  const { stake } = round ?? terms;
  const odds = round ?? (elsewhere ? null : terms.odds());
  board.show({
    odds,
    stake,
    picks: round?.picks,
    mines: round?.board,
    playable: Boolean(openRound),
  });
  if (game.cells_differ) showSupport(odds, safePicks(round));
  else showLadder(terms.ladder(round), round, stake);

  byId("table").setAttribute("aria-busy", String(table.actions.busy));
  showFigures(table, (elsewhere ?? round ?? terms).stake);
  showButtons(table, terms);
  showElsewhere(table, games);
  lockGames(Boolean(openRound));
  showComment(commentOn(table, odds, stake), lastPick(round, board));
}

/** @param {Table} table @param {number} stake */
function showFigures({ wallet, round }, stake) {
  const credit = round?.bank_credit ?? round?.credit ?? null;
  const net = credit === null ? 0 : credit - stake;
  setText("balance", wholeText(wallet.balance));
  setText("carry", carryText(wallet.carry_exact));
  setText("stake", String(stake));
  setText("multiplier", round?.gross ? multiplierText(round.gross, stake) : "–");
  setText("net", credit === null ? "–" : signedText(net));
  byId("net").classList.toggle("gain", net > 0);
  byId("net").classList.toggle("loss", net < 0);
}

/** @param {Table} table @param {Terms} terms */
function showButtons({ round, openRound: open, elsewhere, wallet }, { stake, mines }) {
  const button = byId("main-button");
  const credit = open?.bank_credit ?? null;
  const ready = open ? open.can_bank : !elsewhere && !conditions.refusal && stake <= wallet.balance;
  const bank = credit === null ? "Bank" : `Bank ${counted(credit, "coin")}`;
  const worth = credit === null ? "after a safe pick" : `net ${signedText(credit - stake)}`;
  setText("main-label", open ? bank : "Start round");
  setText("main-detail", open ? worth : `${stake} coins, ${counted(mines, "mine")}`);
  button.setAttribute("aria-disabled", String(!ready));
  button.setAttribute("aria-keyshortcuts", open ? "B" : "S");
  button.dataset.offers = !open ? "start" : (credit ?? 0) > stake ? "gain" : "no-gain";
  byId("refill").hidden = !wallet.can_refill;
  byId("abandon").hidden = !open;
  byId("ended-links").hidden = !round || Boolean(open);
  document.getElementById("verify-link")?.setAttribute("href", `/fairness/?round=${round?.id}`);
  byId("replay-link").setAttribute("href", `/history/${round?.id}/`);
}

/** @param {Table} table @param {Game[]} games */
function showElsewhere({ game, elsewhere }, games) {
  byId("elsewhere").hidden = !elsewhere;
  byId("board").inert = Boolean(elsewhere);
  if (!elsewhere) return;
  const here = elsewhere.game === game.id;
  const name = games.find(({ id }) => id === elsewhere.game)?.name;
  setText(
    "elsewhere-text",
    here
      ? `Only the tab that started it can play it. Abandoning it forfeits the stake of ${elsewhere.stake}.`
      : `Finish your round of ${name} before you start another.`,
  );
  byId("abandon-elsewhere").hidden = !here;
  byId("elsewhere-link").hidden = here;
  byId("elsewhere-link").setAttribute("href", `/play/${elsewhere.game}/`);
  setText("elsewhere-link", `Go to your ${name} round`);
}

/** @param {boolean} locked */
function lockGames(locked) {
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (
    document.querySelectorAll("#games a")
  )) {
    link.setAttribute("aria-disabled", String(locked));
    if (locked) link.removeAttribute("href");
    else link.href = `/play/${link.dataset.game}/`;
  }
}

/** @param {Table} table @param {Odds | null} odds @param {number} stake @returns {Comment} */
function commentOn({ game, round, openRound, elsewhere, wallet, abandonedByReload }, odds, stake) {
  if (openRound) return describeOpen(openRound, game);
  if (round) return describeEnded(round, abandonedByReload);
  if (elsewhere) return { text: "You have an open round." };
  if (conditions.refusal) return { text: conditions.refusal };
  if (wallet.can_refill) return { text: "You have too few coins for a round. Refill to play on." };
  return describeOffer(odds, stake, game);
}

/** @param {Comment} comment @param {string} place  For screen readers alone. */
function showComment({ text, spoken = "", tone }, place) {
  byId("table").dataset.tone = tone ?? "";
  // Writing the same words again would have them read out again.
  if (byId("status").textContent === place + spoken + text) return;
  byId("status").replaceChildren(
    element("span", { class: "visually-hidden" }, place + spoken),
    text,
  );
}

/** @param {Round | null} round @param {Board} board */
function lastPick(round, board) {
  const cell = round?.picks.at(-1);
  if (cell === undefined || !["active", "lost"].includes(round?.status ?? "")) return "";
  return `${board.nameOf(cell)}: ${round?.status === "lost" ? "mine" : "safe"}. `;
}
