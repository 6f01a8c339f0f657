import type { Ask, Call, Reply } from "./model.ts";

/** One function in a file of its own, and its test. */
function feature(
  file: string,
  name: string,
  parameters: string,
  body: string,
  cases: [call: string, gives: string][],
): Call[] {
  const assertions = cases.map(([call, gives]) => `  assert.equal(${name}(${call}), ${gives});\n`).join("");
  const imports = `import assert from "node:assert/strict";\nimport test from "node:test";\nimport { ${name} } from "../src/${file}.js";\n`;
  return [
    ["write", { path: `test/${file}.test.js`, content: `${imports}\ntest("${name}", () => {\n${assertions}});\n` }],
    ["write", { path: `src/${file}.js`, content: `export function ${name}(${parameters}) {\n  return ${body};\n}\n` }],
  ];
}

const read: Call[] = [["read", { path: "src/cart.js" }]];
const test: Call[] = [["bash", { command: "node --test" }]];
const done = (summary: string): Call[] => [["done", { summary }]];

/** What the coder does after each message, reply by reply. */
function coding({ item, text, brief }: Ask): Call[][] {
  if (item === "1") {
    const price = feature("price", "formatPrice", "cents", '"$" + (cents / 100).toFixed(2)', [["1250", '"$12.50"']]);
    return [read, price, test, done("Adds formatPrice, which shows cents as dollars.")];
  }
  if (item === "2") {
    const tax = (round: string): Call[] =>
      feature("tax", "withTax", "cents, percent", `Math.${round}(cents * (1 + percent / 100))`, [["999, 8", "1079"]]);
    // The first try claims a success that the checks disprove.
    if (!brief.includes("A check is red")) return [read, tax("floor"), done("Adds withTax. All tests pass.")];
    return [tax("round"), test, done("Adds withTax, which rounds to the nearest cent.")];
  }
  if (item === "3") {
    const discount = (body: string, ...more: [string, string][]): Call[] =>
      feature("discount", "discounted", "cents, off", body, [["500, 100", "400"], ...more]);
    if (!brief.includes("The review found faults"))
      return [read, discount("cents - off"), test, done("Adds discounted.")];
    return [
      discount("Math.max(0, cents - off)", ["500, 900", "0"]),
      test,
      done("Adds discounted, which never goes below zero."),
    ];
  }
  if (item !== "4") return [done("The demo's model is a script, and knows only the demo's four issues.")];
  if (text === brief && !brief.includes("The answer:"))
    return [read, [["ask", { question: "Which separator should the CSV use?", options: ["comma", "semicolon"] }]]];
  const mark = text.includes("semicolon") ? ";" : ",";
  const rows = `lines.map((line) => [line.name, line.quantity, line.cents].join("${mark}")).join("\\n")`;
  const csv = feature("csv", "toCsv", "lines", rows, [
    ['[{ name: "tea", cents: 250, quantity: 2 }]', `"tea${mark}2${mark}250"`],
  ]);
  return [csv, test, done(`Adds toCsv, with "${mark}" between fields.`)];
}

function reviewing({ item, commit: sha, brief }: Ask): Call[][] {
  const findings =
    item === "3" && !brief.includes("Math.max")
      ? ["src/discount.js:2: a discount above the total gives a negative price. Stop at 0, and test it."]
      : [];
  return [test, [["verdict", { sha, verdict: findings.length > 0 ? "NOT_READY" : "READY", findings }]]];
}

/** The demo's model. Its token counts are made up, to give the spend view something to show. */
export function demoScript(ask: Ask): Reply {
  const calls = (ask.role === "reviewer" ? reviewing(ask) : coding(ask))[ask.step];
  const usage = { input: 1500, output: 600, cacheRead: 4000 * ask.request.messages.length };
  return calls ? { calls, usage } : { text: "I am a script, not a model.", usage };
}
