// One chat turn from TypeScript: rank, report the answer, let the browser send a thumb, and correct a fact.
//
// Start `feedbackbridge serve`, set FEEDBACKBRIDGE_URL and FEEDBACKBRIDGE_TOKEN, then: npm ci && npm start
// That generates api.d.ts from the service's OpenAPI description, so every call below is type-checked.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

function connect(token: string | undefined) {
  return createClient<paths>({
    baseUrl: process.env.FEEDBACKBRIDGE_URL,
    headers: { Authorization: `Bearer ${token}` },
  });
}

function orThrow<T>(reply: { data?: T; error?: components["schemas"]["ErrorReply"] }): T {
  if (reply.data === undefined) throw new Error(`${reply.error?.error.code}: ${reply.error?.error.message}`);
  return reply.data;
}

// On your server. With a token of her own, Ana decides about her memories and about nobody else's.
const operator = connect(process.env.FEEDBACKBRIDGE_TOKEN);
const made = orThrow(await operator.POST("/v1/tokens", { body: { rater: "ana" } }));
const server = connect(made.token);

// The candidates stand in for your retriever's results, best first.
const turn = randomUUID();
const candidates = [
  { id: "m1", text: "Ana likes to eat out on Fridays.", score: 0.82, created_at: "2026-01-05T09:00:00Z" },
  { id: "m2", text: "Ana is allergic to peanuts.", score: 0.79 },
  { id: "m3", text: "Ana has a dog called Bolo.", score: 0.41 },
];
const { items } = orThrow(
  await server.POST("/v1/rank", {
    body: { query: "What should Ana not eat?", candidates, scope: "ana", user: "ana", k: 2, turn },
  }),
);
console.log("shown:", items.map((item) => item.text));

// Your model answers from those items' texts, which may carry a mark such as [outdated].
const answer = "Avoid peanuts, as she is allergic to them.";
const { used } = orThrow(await server.POST("/v1/answers", { body: { target: turn, answer } }));
console.log("used:", used);
assert.deepEqual(used, ["m2"]);

// Send this token to the page with the answer. Your own must never reach a browser.
const { token } = orThrow(await operator.POST("/v1/tokens", { body: { rater: "ana", turn } }));

// In the browser, when the thumb is clicked.
const browser = connect(token);
const receipt = orThrow(await browser.POST("/v1/outcomes", { body: { target: turn, verdict: "helpful" } }));
console.log("thumb stored:", receipt.verdict);

// The browser's token can do nothing else.
const refused = await browser.POST("/v1/erasures", { body: { scope: "ana" } });
assert.equal(refused.error?.error.code, "forbidden");

// Back on your server, Ana corrects a fact.
const text = "Ana likes to eat out on Sundays.";
const fix = orThrow(await server.POST("/v1/corrections", { body: { target: turn, text, memory_ids: ["m1"] } }));
console.log("withheld:", fix.withheld, "new fact:", fix.error ?? fix.write);
assert.deepEqual(fix.withheld, ["m1"]);

// When she signs out, end her token.
orThrow(await operator.DELETE("/v1/tokens/{id}", { params: { path: { id: made.id } } }));
assert.equal((await server.GET("/v1/stats")).error?.error.code, "ended_token");
