import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { refusalNote } from "../../../../src/core/issue.ts";
import { effects } from "../../../../src/features/lessons/effects.ts";
import { acceptedLessons, lessonsFile, writeLesson } from "../../../../src/features/lessons/file.ts";
import { rules } from "../../../../src/features/lessons/rules.ts";
import { emptyState } from "../../../../src/rules.ts";
import { scratchFolder, writeFiles } from "../../../support/project.ts";

/** The corrections of items 1 to 3, each of which changed a folder of its own and a test. */
function corrections() {
  const state = emptyState();
  for (const [id, folder] of [
    [1, "tax"],
    [2, "cart"],
    [3, "ship"],
  ]) {
    state.items[id] = { tree: { change: { files: [`src/${folder}/index.js`, `test/${folder}.js`, "CHANGELOG.md"] } } };
    state.assignments[id] = { item: String(id), task: "review" };
  }
  const record = (event) => rules.on[event.type](state, event);
  const decided = () => {
    for (const event of rules.first[0]({ state })) record(event);
    return state.lessons.proposed;
  };
  return {
    state,
    record,
    sendBack: (item, text, kind = "person") => record({ type: "item.retried", item, note: { kind, text } }),
    find: (assignment, ...findings) =>
      record({ type: "assignment.ended", assignment, ending: { kind: "verdict", findings } }),
    drop: () => record({ type: "lesson.dropped", lesson: decided()[0].id }),
    proposed: () => decided().map(({ text, paths, source }) => `${text} | ${paths.join()} | ${source}`),
  };
}

test("a person's note is proposed once for the folders that it concerns, and a model's never", () => {
  const { sendBack, drop, proposed } = corrections();
  sendBack("1", "Keep money\nin cents.");
  drop();
  sendBack("1", "keep money in cents");
  sendBack("1", "Try harder.", "manager");
  sendBack("1", `${refusalNote}\n\nIt edits a workflow.`);
  expect(proposed()).toEqual([]);
  sendBack("2", "Keep money\nin cents.");
  sendBack("2", "Keep money in whole cents, in test/cart.js.");
  expect(proposed()).toEqual([
    "Keep money in cents. | src/cart/ | sent back on #2",
    "Keep money in whole cents, in test/cart.js. | test/ | sent back on #2",
  ]);
});

test("a finding is proposed when it recurs on another item, and only then", () => {
  const { find, proposed } = corrections();
  for (const _round of [1, 2]) find("1", "[major] src/tax/index.js:12: The error is swallowed. Throw it.", "Too long.");
  expect(proposed()).toEqual([]);
  find("2", "src/cart/index.js:3 - the error is swallowed, so throw it", "No test.");
  find("3", "The error is swallowed. Throw it.");
  expect(proposed()).toEqual([
    "the error is swallowed, so throw it | src/tax/,src/cart/ | found in review of #1 and #2",
  ]);
});

test("a replay gives the proposals that were recorded, whatever would be drawn from the corrections now", () => {
  const { state, record, sendBack, proposed } = corrections();
  sendBack("1", "Keep money in cents.");
  expect(state.lessons.proposed).toEqual([]);
  record({ type: "lessons.proposed", lessons: [{ id: "abc123", text: "Use cents.", paths: [], source: "then" }] });
  expect(proposed()).toEqual(["Use cents. |  | then"]);
});

test("a lesson that was dropped in a journal with no recorded proposals stays dropped", () => {
  const first = corrections();
  first.sendBack("1", "Keep money in cents.");
  first.proposed();
  const { sendBack, record, proposed } = corrections();
  sendBack("1", "Keep money in cents.");
  record({ type: "lesson.dropped", lesson: first.state.lessons.proposed[0].id, text: "Edited since." });
  expect(proposed()).toEqual([]);
});

function saved(text) {
  const profile = { root: scratchFolder() };
  writeFiles(profile.root, { ".pipeline/lessons.md": text });
  return profile;
}

test.for([
  "- Keep money in cents. (paths: `src/tax/`, `*.{js,ts}`) <!-- 3fa9c1: sent back on #1 -->\n",
  "\uFEFF* Keep money in cents. (Paths: src\\tax\\, *.{js,ts})  \r\n\r\n",
  "# Ours\n\nSome prose.\n\n1) Keep money\n   in cents.\n   (paths: ./src/tax/,\n*.{js,ts}).\n## More",
  '<!--\n- Not this.\n-->\n```\n- Nor this.\n```\n\t•\u00a0Keep money in cents. (path: "src/tax/", “*.{js,ts}”)',
])("the file may be saved as %j", (text) => {
  expect(acceptedLessons(saved(text))).toMatchObject([
    { text: "Keep money in cents.", paths: ["src/tax/", "*.{js,ts}"] },
  ]);
});

test("a change to one lesson keeps its id, and the rest of the file as it was", () => {
  const profile = saved(
    "# Ours\r\n- One <!-- 3fa9c1: by me -->\r\n- Two,\r\n  wrapped <!-- 3fa9c1: by me -->\r\n- Three",
  );
  const [, two, three] = acceptedLessons(profile);
  writeLesson(profile, two.id, { ...two, text: "Second", paths: ["docs/"] });
  writeLesson(profile, three.id);
  expect(readFileSync(lessonsFile(profile), "utf8")).toBe(
    `# Ours\r\n- One <!-- 3fa9c1: by me -->\r\n- Second (paths: \`docs/\`) <!-- ${two.id}: by me -->\r\n`,
  );
  writeFileSync(lessonsFile(profile), "\uFEFF- One", "utf16le");
  expect(() => writeLesson(profile, two.id)).toThrow("lessons.md is not UTF-8");
});

test.for([
  ["src/tax/rate.py", "folder all"],
  ["SRC/Tax/**", "folder all"],
  ["src/taxi/app.js", "all"],
  ["db/old/one.sql", "glob all"],
  ["Makefile", "file all"],
])("work on %s gets the lessons: %s", ([path, expected]) => {
  const profile = saved("- folder (paths: src/tax)\n- glob (paths: *.sql)\n- file (paths: Makefile)\n- all\n");
  expect(effects.hooks.rulesFor(profile, [path]).match(/\w+$/gm).slice(1).join(" ")).toBe(expected);
});
