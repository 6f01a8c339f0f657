import { expect, test } from "vitest";
import { overlap } from "../../src/core/items/files.ts";
import { makeProject } from "../support/project.ts";

const issue = (front, body = "") => `---\ntitle: An issue\n${front}\n---\n${body}\n`;

test("next gives the order: urgent bugs, the milestone, bugs, build order, priority, age", async () => {
  const project = await makeProject();
  const issues = [
    issue(""),
    issue("milestone: 1.10"),
    issue("milestone: 1.9"),
    issue("milestone: 1.9\nlabels: P1"),
    issue("milestone: 1.9", "**Build order:** 1.2"),
    issue("milestone: 1.9\nlabels: bug"),
    issue("labels: bug, urgent"),
    issue("after: 9"),
    issue("", "- DEPENDS ON #8"),
  ];
  for (const [index, text] of issues.entries()) project.file(index + 1, text);
  await project.pipeline("pause");
  const next = async () => JSON.parse(await project.pipeline("next", "--json"));
  const order = async () => (await next()).map(({ id }) => id).join(" ");

  expect(await order()).toBe("7 6 5 4 3 2 1 8 9");
  expect(await project.pipeline("next")).toMatch(/#7 .*urgent bug[^]*#5 .*build order 1\.2[^]*#8 .*waits for #9/);
  await project.drain();
  expect((await project.status()).queue).toMatchObject([{ text: expect.stringContaining("#8 → #9 → #8") }]);
  project.configure({ order: { urgent_labels: ["outage"], priority_labels: [] } });
  expect(await order()).toBe("6 5 3 4 2 7 1 8 9");
  project.configure({});
  await project.pipeline("point", "1.10");
  expect(await order()).toBe("7 2 6 5 4 3 1 8 9");
  await project.pipeline("point", "1.10", "--pause");
  expect((await next()).find(({ id }) => id === "2").waits).toContain("milestone is paused");
  expect(await project.run(["point", "2.0"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("1.9, 1.10"),
  });
});

test("an issue that lacks what the profile requires is queued to be written up, until it is", async () => {
  const project = await makeProject({ profile: { order: { require: ["acceptance", "test", "origin"] } } });
  project.file(1, issue("labels: bug"));
  await project.pipeline("pause");
  await project.pipeline("up");
  const texts = async () => (await project.status()).queue.map(({ text }) => text);
  expect(await texts()).toEqual(["Write it up: it lacks an acceptance line, and a test path."]);
  project.file(1, issue("", "Acceptance: it adds.\nTest it in test/add.sh."));
  await expect.poll(texts).toEqual(["Write it up: it lacks a spec id or a bug label."]);
  project.file(1, issue("", "Spec: CART-1\n\n## Acceptance\n\nIt adds.\nTest it in test/add.sh."));
  await expect.poll(texts).toEqual([]);
  expect(await project.item(1)).toMatchObject({ status: "queued" });
});

test.each([
  ["src/a.ts", "src/a.ts", true],
  ["src/a.ts", "./SRC/A.ts", true],
  ["src", "src/a.ts", true],
  ["src/*.ts", "src/**/b.js", true],
  ["**/*.md", "src/a.ts", true],
  ["src/a.ts", "src/a.tsx", false],
  ["src/**", "docs/**", false],
])("%s and %s overlap: %s", (ours, theirs, expected) => {
  expect([overlap([ours], [theirs]), overlap([theirs], [ours])]).toEqual([expected, expected]);
});
