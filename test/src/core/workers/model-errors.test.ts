import { expect, test } from "vitest";
import { runWithBusyCoder } from "../../../support/core.ts";

const fallback = { roles: { coder: ["far/big", "near/small"], reviewer: ["far/big"] } };
const lastModel = (run) => run.events.findLast(({ job }) => job).job.model;

function failCall(run, text, response) {
  const refusal = response ? [{ kind: "response", ...response }] : [];
  run.logged("coder-1", ...refusal, { kind: "error", text }, { kind: "settled", aborted: false });
}

function deliver(run) {
  const { message } = run.open("ring");
  run.finish("ring");
  run.logged("coder-1", { kind: "delivered", message });
}

test("a call is made again only after its retry-after, and the item shows when", () => {
  const run = runWithBusyCoder();
  failCall(run, "429 rate_limit_error", { status: 429, headers: { "retry-after": "90" } });
  const time = new Date(run.now + 90_000).toTimeString().slice(0, 8);
  expect(run.status().items[0].reason).toContain(`far/big is next tried at ${time}`);
  run.wait(89_999);
  expect(run.open("ring")).toBeUndefined();
  run.wait(1);
  expect(run.open("ring")).toBeDefined();
});

test.for([
  ["an unknown error", "418 teapot", 5],
  ["a bad reply", "400 tool_use_failed", 5],
  ["a spent quota", "429 insufficient_quota", 1],
  ["a brief that is too long", "400 prompt is too long", 1],
  ["an overload", "529 Overloaded", 5],
])("after %s, the next model takes over and no attempt is spent", ([, error, calls]) => {
  const run = runWithBusyCoder(fallback);
  for (let call = 1; call < calls; call++) {
    failCall(run, error);
    run.wait(20_000);
    deliver(run);
  }
  expect(lastModel(run)).toBe("far/big");
  failCall(run, error);
  expect(lastModel(run)).toBe("near/small");
  expect(run.state.items[1].retries).toEqual({});
  expect(run.status().queue).toEqual([]);
});

test("a fault that only a person can mend stops one item, and starts no other on that model", () => {
  const run = runWithBusyCoder();
  run.file("2");
  failCall(run, "401 invalid x-api-key");
  expect(run.status()).toMatchObject({
    queue: [{ item: "1", text: expect.stringContaining("invalid x-api-key") }],
    items: [{ status: "stopped" }, { status: "queued", reason: expect.stringContaining("refused the call") }],
  });
});
