import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { problemsIn } from "../../../../src/features/specs/format/check.ts";
import { approved, withBuildOrder, withIssues } from "../../../../src/features/specs/format/edit.ts";
import { isSpec, parseSpec } from "../../../../src/features/specs/format/parse.ts";

const template = readFileSync(new URL("../../../../projects/spec.md", import.meta.url), "utf8");
const clean = parseSpec(template);
const swap = (from: string | RegExp, to: string) => template.replace(from, to);
const problems = (text: string) => problemsIn(parseSpec(text));

test("the template is a valid draft", () => {
  expect(clean).toMatchObject({ title: "Cart totals", status: "draft", milestone: "v1", manual: "docs/cart.md" });
  expect(clean.behaviours[0]).toEqual({
    id: "CART-1",
    tag: "MISSING",
    built: false,
    text: "The total is the sum of the lines.",
    acceptance: "lines of 2.00 and 3.50 give 5.50.",
  });
  expect(clean.steps[1]).toEqual({
    id: "1.2",
    stage: 1,
    title: "Apply discount codes",
    behaviours: ["CART-2"],
    tests: ["test/discount.test.js"],
    after: ["1.1"],
    size: "M",
    issue: null,
  });
  expect(problemsIn(clean)).toEqual([]);
  expect(parseSpec(swap("The total", "Terms acceptance: the total")).behaviours[0]?.acceptance).toMatch(/^lines/);
  expect(isSpec(parseSpec("# Notes\n\n- one\n- see [this](a.md)\n"))).toBe(false);
});

const nested = swap(/^- (?=\w)/gm, "  - ");
const typings = {
  hyphens: swap(/—/g, "-"),
  "en dashes": swap(/—/g, "–"),
  colons: swap(/ —/g, ":"),
  stars: swap(/^- /gm, "* "),
  "round bullets": swap(/^- /gm, "• "),
  "numbered lists": swap(/^- /gm, "1. "),
  checkboxes: swap(/^- /gm, "- [ ] "),
  "no space after a bullet": swap(/^- /gm, "-"),
  "a status with no colon": swap("Status:", "Status"),
  "a status on the next line": swap("Status: ", "Status:\n"),
  "an indented behaviour": swap("- `CART-2`", "  - `CART-2`"),
  "tests as links with remarks": swap(/test\/\S+/g, "[the test]($&) (new)"),
  "no bullets": swap(/^- /gm, ""),
  "upper case": template.replace(
    /Status: draft|Behaviours|Build order|Stage|Step|Tests|Depends on|Acceptance/g,
    (word) => word.toUpperCase(),
  ),
  "lower case": template.replace(/MISSING|: CART|Size: .|Behaviours|Step/g, (word) => word.toLowerCase()),
  "bold labels": swap(/(Status|Milestone|Manual|Behaviours|Tests|Depends on|Size|Acceptance):/g, "**$1:**"),
  "bold labels before the colon": swap(
    /(Status|Milestone|Manual|Behaviours|Tests|Depends on|Size|Acceptance):/g,
    "__$1__:",
  ),
  "American spelling": swap(/Behaviours/g, "Behaviors"),
  "front matter": `---\nstatus: "draft"\nmilestone: v1\nmanual: docs/cart.md\n---\n${swap(/^(Status|Milestone|Manual).*\n/gm, "")}`,
  "a quote": swap(/^(?=Status|Milestone|Manual)/gm, "> "),
  "one header line": swap(
    /Status.*\n.*\n.*/,
    "Design-led. Status: DRAFT 2026-10-25 · Milestone: v1 · Manual: [Cart](docs/cart.md#top)",
  ),
  "bold ids": swap(/`/g, "**"),
  "bare ids": swap(/`/g, ""),
  "acceptance on the next line": swap(/ Acceptance/g, "\nAcceptance"),
  "acceptance in a sub-bullet": swap(/ Acceptance/g, "\n  - Acceptance"),
  "acceptance as a list": swap(/ Acceptance: /g, "\n\n  Acceptance:\n    - "),
  "behaviours as headings": swap(/^- `/gm, "### `").replaceAll(" Acceptance", "\n\nAcceptance"),
  "behaviours under a topic": swap("## Behaviours", "## Adding up"),
  "bold section names": swap(/^## (.*)/gm, "**$1**"),
  "underlined headings": swap(/^## (.*)/gm, "$1\n---").replace(/^# (.*)/, "$1\n==="),
  "no stages": swap(/^### .*/m, ""),
  "plain step numbers": swap(/\b1\.(?=\d)/g, ""),
  "flat headings": swap(/^###+/gm, "##"),
  "closed headings": swap(/^(#+) .*/gm, "$& $1"),
  "steps as bullets": nested.replace(/^#### (Step \S+)/gm, "- **$1**"),
  "steps as a numbered list": nested.replace(/^#### Step 1\.(\d) —/gm, "$1."),
  "steps on one line": swap(/\n+- (?=\w)/g, "; ").replace(/^####/gm, "-"),
  "values as lists": swap(/^- (Behaviours|Tests|Depends on): (.*)/gm, "- $1:\n  - `$2`"),
  "implied dependencies": swap(/^- Depends.*\n/gm, ""),
  "a dependency in words": swap("Depends on: 1.1", "Depends on Step 1.1 (for the total)"),
  "examples and comments": `${swap("Say here", "<!--\nStatus: approved\n-->\n```\nStatus: approved\n- `X-1` [OK] — no\n```\n")}\n- Note: soon\n  ~~~\n  #### Step 9.9 — no\n  ~~~\n`,
  "CRLF and a BOM": `\uFEFF${swap(/\n/g, "\r\n")}`,
  "no-break spaces": swap(/ /g, "\u00a0"),
};

test.each(Object.entries(typings))("a spec typed with %s reads and edits like the template", (_, text) => {
  expect(parseSpec(text)).toEqual(clean);
  const numbered = withIssues(text, { "1.1": "7", "1.2": "12" });
  expect(parseSpec(numbered).steps).toEqual(clean.steps.map((step, index) => ({ ...step, issue: ["7", "12"][index] })));
  expect(numbered.replaceAll(/ \(#\d+\)/g, "")).toBe(text);
  expect(withIssues(numbered, { "1.2": "12" })).toBe(numbered);
  expect(withIssues(withIssues(numbered, { "1.2": "13" }), { "1.2": "12" })).toBe(numbered);
  expect(parseSpec(approved(text))).toEqual({ ...clean, status: "approved" });
});

test.each([
  [swap("Behaviours: CART-2", "Behaviours: CART-1"), /CART-1 is in steps 1.1 and 1.2[^]*CART-2 is in no step/],
  [swap("- Behaviours: CART-2\n", ""), /step 1.2 has no behaviours/],
  [swap("test/total.test.js", "TBD"), /step 1.1 has no tests/],
  [swap("Size: M", "Size: large"), /step 1.2 is size L/],
  [swap("Size: M", "Size: M/L"), /step 1.2 has the size "M\/L"/],
  [swap(": CART-2", ": CART-2, a, b, c, d and e"), /step 1.2 has 6 behaviours[^]*unknown behaviour a/],
  [swap("on: none", "on: 1.2"), /step 1.1 depends on step 1.2, which comes later/],
  [swap("on: 1.1", "on: 1.2"), /step 1.2 depends on itself/],
  [swap("on: 1.1", "on: Stage 1"), /unknown step "stage 1"/],
  [swap("Depends on: 1.1", "Depnds on: 1.1"), /line 29 .*is not Behaviours:/],
  [swap("Step 1.2", "Step 1.1"), /step 1.1 is defined more than once/],
  [swap("Step 1.2", "Stpe 1.2"), /line 25 .*is not a stage or a step/],
  [swap("`CART-2`", "`cart-1`"), /CART-1 is defined more than once/],
  [swap("`CART-2` [MISSING] — ", ""), /line 12 .*is not a behaviour/],
  [swap(/ Acceptance: TEN.*/, ""), /CART-2 has no acceptance/],
  [swap("draft", "not approved"), /line 3 .*unknown status/],
  [swap("draft", "approved\nStatus: draft"), /second status/],
  [swap("## Build order", "## Plan"), /outside the build order/],
  [swap("## Build order", "<!--"), /comment has no end/],
  [swap("## Build order", "```"), /code block has no end/],
  [swap("draft", "approved once Ann agrees"), /unknown status/],
  [swap("draft", "~~draft~~ approved"), /unknown status/],
  [swap("docs/cart.md", "a.md, b.md"), /more than one page/],
  [swap("- Depends on: 1.1", "Dependson: none"), /line 29 /],
  [swap("on: 1.1", "on: TBD"), /unknown step "tbd"/],
  [swap(/TEN on.*/, "TBD"), /CART-2 has no acceptance/],
  ["", /no behaviours/],
])("a problem is named with its place (%#)", (text, expected) => {
  expect(problems(text).join("\n")).toMatch(expected);
});

test("a built behaviour needs no step, and dotted ids keep their own spelling", () => {
  const text = swap("\n\n## Build", "\n- cart.empty [ok]: Empty is 0. Acceptance: 0.\n\n## Build")
    .replace("`CART-1`", "Cart.total")
    .replace("CART-1", "cart.total.");
  expect(problems(text)).toEqual([]);
  expect(parseSpec(text).steps[0]?.behaviours).toEqual(["Cart.total"]);
});

test("a build order replaces an empty one, or goes at the end, and a missing status is added", () => {
  const [head = "", order = ""] = template.split("## Build order\n\n");
  expect(problems(head)).toEqual([]);
  expect(withBuildOrder(head, order)).toBe(template);
  expect(withBuildOrder(`${head}## Build order\n\nTo do.\n\n## Later\n`, `## Build order\n\n${order}`)).toBe(
    `${template}\n## Later\n`,
  );
  for (const status of ["", "Status:\n", "Status: in review\n"])
    expect(parseSpec(approved(swap("Status: draft\n", status)))).toEqual({ ...clean, status: "approved" });
});

test("no text makes the parser throw", async () => {
  const piece = fc.constantFrom(...template.split(/(?<=\s)/), "```", "\n", "  ", "> ", "<!--", "-->", "\r", "---\n");
  await fc.assert(
    fc.property(fc.array(piece, { size: "large" }), (pieces) => void problems(approved(pieces.join("")))),
  );
});

test.each([
  "- ",
  "> ",
  "*",
  "`",
  "[",
  "(",
  "](",
  "{",
  " ",
  "-",
  "#",
  "\n",
  "a\n",
  "=\n",
  "- a\n",
  "- a\n\n",
  "  a\n",
  "<a>\n",
  "Tests: ",
  "Status: a ",
  "1. a\n",
  "- A-1 [OK] a\n",
  "#### Step 1 — a\n",
])("256 KB of %j is read in moments", (piece) => {
  const places = piece.includes("\n")
    ? ["test/total"]
    : ["docs/cart.md", "The total is", "Add up", "test/total", "none"];
  for (const place of places) {
    const text = swap(place, `a${piece.repeat(262_144 / piece.length)}b`);
    const start = process.cpuUsage();
    problems(text);
    expect(process.cpuUsage(start).user / 1000, place).toBeLessThan(3000);
  }
});
