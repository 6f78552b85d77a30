// Uses the types that openapi-typescript generates as `mines.d.ts`, with no edits.

import { writeFileSync } from "node:fs";
import createClient from "openapi-fetch";
import type { components, paths } from "./mines.js";

type Terms = components["schemas"]["StartRequest"];

const baseUrl = process.argv[2];
const strict = { Prefer: "handling=strict" };

async function ok<T>(call: Promise<{ data?: T; error?: unknown }>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

async function play(body: Terms) {
  const header = { "Idempotency-Key": crypto.randomUUID() };
  const { round } = await ok(player.POST("/api/v1/rounds/", { body, params: { header } }));
  const params = { path: { id: round.id } };
  const { cell } = round.options.filter((option) => option.disabled === null)[0];
  const after = await ok(player.POST("/api/v1/rounds/{id}/reveal/", { params, body: { cell } }));
  if (after.round.can_bank) await ok(player.POST("/api/v1/rounds/{id}/bank/", { params }));
}

const visitor = createClient<paths>({ baseUrl, headers: strict });
const account = { username: `typescript-${Date.now()}`, password: crypto.randomUUID() };
const { token } = await ok(visitor.POST("/api/v1/accounts/", { body: account }));
const headers = { ...strict, Authorization: `Bearer ${token}` };
const player = createClient<paths>({ baseUrl, headers });

const games = await ok(visitor.GET("/api/v1/games/"));
for (const game of games) {
  const query = { mines: game.mine_counts[0], stake: game.stakes[0] };
  const params = { path: { game: game.id }, query };
  await ok(visitor.GET("/api/v1/games/{game}/odds/", { params }));
  await play({ game: game.id, ...query });
}
await play({ mines: 3, stake: 10 });

const inAnHour = new Date(Date.now() + 3_600_000).toISOString();
const plan = { title: "Generated", game: games[0].id, rounds: 1, ends_at: inAnHour };
const { id } = await ok(player.POST("/api/v1/contests/", { body: plan }));
const contest = await ok(player.POST("/api/v1/contests/{id}/join/", { params: { path: { id } } }));
await play({ game: contest.game, mines: 3, stake: contest.stake, contest: contest.id });

const entries = (query: { after?: number; cursor?: string }) =>
  ok(player.GET("/api/v1/wallet/entries/", { params: { query: { ...query, page_size: 4 } } }));
let page = await entries({ after: 0 });
const ledger = page.results;
while (page.next_cursor) {
  page = await entries({ cursor: page.next_cursor });
  ledger.push(...page.results);
}
console.log(ledger.map((entry) => entry.sequence).join(" "));

await ok(player.POST("/api/v1/seeds/rotate/"));
writeFileSync("statement.jsonl", await ok(player.GET("/api/v1/statement/", { parseAs: "text" })));
