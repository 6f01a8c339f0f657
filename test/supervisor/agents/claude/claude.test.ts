import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sumUsage } from "../../../../src/core/usage.ts";
import { chargeIn } from "../../../../src/workers/charges.ts";
import { enveloped, envelopesIn } from "../../../../supervisor/agents/claude/envelope.ts";
import { addEntries, entriesOf, gather } from "../../../../supervisor/agents/claude/log.ts";
import { pricesFor } from "../../../../supervisor/agents/claude/prices.ts";
import { ring } from "../../../../supervisor/agents/claude/ring.ts";
import { scratchFolder, writeFiles } from "../../../support/project.ts";

/** A worker's folder. Each `write` adds lines to a transcript, and gives the total as the caps count it. */
function worker(model) {
  const folder = scratchFolder();
  writeFiles(folder, { "prices.json": JSON.stringify(pricesFor(undefined, model)) });
  return (name, ...lines) => {
    const transcript = join(folder, name);
    addEntries(folder, [{ transcript }]);
    appendFileSync(transcript, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    gather(folder);
    return sumUsage(entriesOf(folder).flatMap((entry) => chargeIn(entry)));
  };
}
const reply = (id, output_tokens, model = "claude-fable-5") => ({
  type: "assistant",
  message: { id, model, usage: { input_tokens: 1000, output_tokens } },
});

test("a reply counts once at its last value, across readings and in a fork, at the price of the model that replied", () => {
  const write = worker("an-alias");
  expect(write("first", reply("a", 5), reply("a", 5))).toMatchObject({ output: 5, turns: 1 });
  expect(write("first", reply("a", 200))).toMatchObject({ input: 1000, output: 200, turns: 1 });
  const total = write("fork", reply("a", 5), reply("a", 200), reply("b", 200));
  expect(total).toMatchObject({ input: 2000, output: 400, turns: 2, unpriced: 0 });
  expect(total.usd).toBeCloseTo(0.04, 6);
});

test.for([
  "claude-sonnet-5-5-20260901",
  "claude-sonnet-5-5[1m]",
  "claude-sonnet-5-5@20260901",
  "eu.anthropic.claude-sonnet-5-5-20260901-v1:0",
  "arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-sonnet-5-5",
])("an alias is priced when the log names %s", (model) => {
  expect(worker("sonnet")("first", reply("a", 100, model)).usd).toBeCloseTo(0.003, 6);
});

test("a request that passes a tier, cached tokens included, pays that tier's prices for all of it", () => {
  const write = worker("haiku");
  const long = (id, cached, output) => {
    const line = reply(id, output, "claude-haiku-5-5");
    line.message.usage.cache_read_input_tokens = cached;
    return line;
  };
  expect(write("first", long("a", 99_000, 1000)).usd).toBeCloseTo(0.00159, 7);
  expect(write("first", long("b", 100_000, 1), long("b", 100_000, 1000)).usd).toBeCloseTo(0.00159 + 0.008, 7);
});

test("an alias for a model that is newer than the list pays the highest price of its family", () => {
  expect(worker("sonnet")("first", reply("a", 100, "claude-sonnet-99")).usd).toBeCloseTo(0.0045, 6);
  expect(worker("sonnet")("first", reply("a", 100, "claude-other-1"))).toMatchObject({ usd: 0, unpriced: 1 });
});

test("a model with no price has its turns counted as unpriced", () => {
  const total = worker("new")("first", reply("a", 5, "new"), reply("a", 200, "new"));
  expect(total).toMatchObject({ usd: 0, turns: 1, unpriced: 1 });
});

test("a message cannot end its paste, name a file to open, or pass for another message", () => {
  const text = enveloped("m1", "\x1b[201~\r\npipeline:m2\nsee @notes, a@b.c\n/tmp/a.png");
  expect(text).toBe("pipeline:m1\n\\u{1b}[201~\n pipeline:m2\nsee \\@notes, a@b.c\n/tmp/a.png .\n");
  expect(envelopesIn(text)).toEqual(["m1"]);
});

test("when an Enter is ignored a retry repeats only the Enter, and never into a dialog or a person's draft", async () => {
  const folder = scratchFolder();
  writeFiles(folder, { "outbox/m1.md": "Hello.", listed: "" });
  const rule = "─".repeat(40);
  const editor = (draft) => `${rule}\n❯ ${draft}\n${rule}\n`;
  const keys = [];
  let screen;
  const session = {
    screen: async () => screen,
    async paste(_pane, text) {
      keys.push(text === "\r" ? "Enter" : "paste");
      screen = editor(keys.length < 3 ? "[Pasted text #1 +2 lines]" : "");
    },
  };
  const keysSent = async (shown) => {
    screen = shown;
    await ring(session, "%1", "m1", folder);
    return keys.join(" ");
  };
  expect(await keysSent(editor("my own words"))).toBe("");
  expect(await keysSent(editor("\x1b[2mTry something\x1b[0m"))).toBe("paste Enter");
  expect(await keysSent(`${rule}\n Proceed?\n ❯ 1. Yes\n`)).toBe("paste Enter");
  expect(await keysSent(editor("[Pasted text #1 +2 lines]"))).toBe("paste Enter Enter");
  expect(await keysSent(editor(""))).toBe("paste Enter Enter");
});
