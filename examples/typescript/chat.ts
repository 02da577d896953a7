// One chat turn from TypeScript: rank, report the answer, and let the browser send a thumb.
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

// On your server. The candidates stand in for your retriever's results, best first.
const server = connect(process.env.FEEDBACKBRIDGE_TOKEN);
const turn = randomUUID();
const candidates = [
  { id: "m1", text: "Ana likes to eat out on Fridays.", score: 0.82 },
  { id: "m2", text: "Ana is allergic to peanuts.", score: 0.79 },
  { id: "m3", text: "Ana has a dog called Bolo.", score: 0.41 },
];
const { items } = orThrow(
  await server.POST("/v1/rank", {
    body: { query: "What should Ana not eat?", candidates, scope: "ana", user: "ana", k: 2, turn },
  }),
);
console.log("shown:", items.map((item) => item.text));

// Your model answers from those items.
const answer = "Avoid peanuts, as she is allergic to them.";
const { used } = orThrow(await server.POST("/v1/answers", { body: { target: turn, answer } }));
console.log("used:", used);
assert.deepEqual(used, ["m2"]);

// Send this token to the page with the answer. Your own must never reach a browser.
const { token } = orThrow(await server.POST("/v1/tokens", { body: { rater: "ana", turn } }));

// In the browser, when the thumb is clicked.
const browser = connect(token);
const receipt = orThrow(await browser.POST("/v1/outcomes", { body: { target: turn, verdict: "helpful" } }));
console.log("thumb stored:", receipt.verdict);

// The browser's token can do nothing else.
const refused = await browser.POST("/v1/erasures", { body: { scope: "ana" } });
assert.equal(refused.error?.error.code, "forbidden");
