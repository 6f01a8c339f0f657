import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { classify } from "../../../../src/core/workers/provider-errors.ts";
import { shownBy } from "../../../../supervisor/agents/claude/transcript.ts";
import { callAsPi, providers } from "../../../support/pi-client.ts";
import { at, refusals, texts } from "../../../support/provider-errors.ts";

beforeAll(() => {
  vi.useFakeTimers({ now: at, toFake: ["Date"] });
  // The AWS client would otherwise pause and retry by itself.
  vi.stubEnv("AWS_MAX_ATTEMPTS", "1");
});
afterAll(() => vi.useRealTimers().unstubAllEnvs());

/** What a worker would log when a provider's server answers so. */
async function logged(provider, answer) {
  const server = createServer((request, response) => request.resume().on("end", () => answer(response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return (await callAsPi(provider, `http://127.0.0.1:${server.address().port}`)).error;
}
const refusal =
  ({ status, headers, body }) =>
  (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

describe.for(providers)("%s, through Pi's client", (provider) => {
  test.for(refusals[provider])("$name is $kind ($source)", async ({ kind, wait, ...row }) => {
    const error = await logged(provider, refusal(row));
    expect(error.status).toBe(row.status);
    expect(classify(error, at), error.text).toEqual({ kind, until: wait && at + wait });
    expect(classify({ text: error.text }, at).kind, error.text).toBe(kind);
  });

  test.for([
    ["a connection that drops", (response) => response.destroy()],
    ["a stream that is cut off", (response) => response.writeHead(200).write("\n", () => response.destroy())],
    ["a stream that ends early", (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end()],
    ["a gateway's error page", (response) => response.writeHead(502).end("<html><h1>502 Bad Gateway</h1></html>")],
  ])("%s is waited out", async ([, answer]) => {
    const error = await logged(provider, answer);
    expect(classify(error, at), error.text).toEqual({ kind: "wait" });
  });
});

test.for(texts)("%s: %s", ([kind, text, wait]) => {
  expect(classify({ text }, at)).toEqual({ kind, until: wait && at + wait });
});

test("only the headers that say when to call again are logged", async () => {
  const headers = { "retry-after": "5", "set-cookie": "id=1", "anthropic-organization-id": "1", "x-api-key": "1" };
  const error = await logged("anthropic", refusal({ status: 429, headers, body: {} }));
  expect([error.status, error.headers]).toEqual([429, { "retry-after": "5" }]);
});

test.for([
  ["0.5", 500],
  [new Date(at + 90_000).toUTCString(), 90_000],
  ...[new Date(at - 1000).toUTCString(), "0", "-5", "", "soon", "1e9", "Infinity"].map((value) => [value, undefined]),
])("retry-after of '%s' is a wait of %s ms", ([value, wait]) => {
  const error = { text: "", status: 429, headers: { "retry-after": value } };
  expect(classify(error, at)).toEqual({ kind: "wait", until: wait && at + wait });
});

test("what a bad reply quotes of the conversation does not decide its class", () => {
  const text = "500 error parsing tool call: raw='invalid api key, quota per day, prompt is too long'";
  expect(classify({ text }, at).kind).toBe("bad-reply");
});

test.for(["1", " ", "try again in 1.", '"code":'])("megabytes of '%s' are an unknown error", (piece) => {
  expect(classify({ text: piece.repeat(2_000_000) }, at)).toEqual({ kind: "unknown" });
});

test("Claude Code's transcript gives the status and a usage limit's reset before the error", () => {
  const quotaLimits = { status: "rejected", resetsAt: at / 1000 + 60 };
  const facts = shownBy({ isApiErrorMessage: true, apiErrorStatus: 429, quotaLimits }, () => undefined);
  expect(facts.map(({ kind }) => kind)).toEqual(["response", "error", "settled"]);
  expect(classify({ ...facts[0], text: "" }, at)).toEqual({ kind: "used-up", until: at + 60_000 });
});
