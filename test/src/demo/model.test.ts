import { expect, onTestFinished, test } from "vitest";
import { classify } from "../../../src/core/workers/provider-errors.ts";
import { serveModel } from "../../../src/demo/model.ts";
import { callAsPi } from "../../support/pi-client.ts";

test("the scripted model bills the streams that it breaks, and not the calls that it refuses", async () => {
  const replies = [
    { status: 529, body: '{"raw":true}' },
    { breaks: "cut", usage: { input: 7, cacheRead: 3 } },
    { breaks: "error" },
    { text: "Hello" },
  ];
  const model = await serveModel(() => replies.shift());
  onTestFinished(() => model.close());
  const calls = [];
  for (const id of ["coder", "coder", "coder", "spare"]) calls.push(await callAsPi("anthropic", model.url, id));

  expect(calls.map(({ error, message }) => [error.text, message.usage.input])).toEqual([
    ['529 {"raw":true}', 0],
    ["Anthropic stream ended before message_stop", 7],
    [expect.stringContaining("overloaded_error"), 1000],
    ["", 1000],
  ]);
  expect(calls.slice(0, 3).map(({ error }) => classify(error, 0).kind)).toEqual(["wait", "wait", "wait"]);
  expect(model.bill()).toEqual({
    coder: { input: 1007, output: 200, cacheRead: 3, cacheWrite: 0 },
    spare: { input: 1000, output: 100, cacheRead: 0, cacheWrite: 0 },
  });
});
