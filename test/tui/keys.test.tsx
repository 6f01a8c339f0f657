import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { features } from "../../src/features/index.ts";
import { rules as lessonRules } from "../../src/features/lessons/rules.ts";
import { intake } from "../../src/tracker/intake.ts";
import { viewOf } from "../../src/views/view.ts";
import { bindingsOf } from "../../tui/keys.ts";
import { png } from "../support/images.ts";
import { writeFiles } from "../support/project.ts";
import { makeServedProject, soon } from "../support/tui.tsx";

const bindings = bindingsOf(viewOf(features));
const tested = new Set<string>();

/** A test of some keys, which fails unless it presses them all. */
function keys(names, name, body, titles?) {
  for (const key of names.split(" ")) tested.add(key);
  test(`${names}: ${name}`, async () => {
    const project = await makeServedProject(titles);
    const tui = await project.open();
    await body({ ...project, ...tui });
    expect([...tui.pressed]).toEqual(expect.arrayContaining(names.split(" ")));
  });
}

test("every key of the table has a test, and only one meaning", () => {
  expect(bindings.flatMap((binding) => binding.keys).sort()).toEqual([...tested].sort());
});

keys("t", "tells the item's worker, and shows the proof", async ({ assign, press, sees, events, append }) => {
  assign("1");
  await sees(/coder-1 +starting/);
  await press("t", "Use tabs", "enter");
  await sees("telling coder-1…");
  await soon(() => events("message.sent")).toMatchObject([{ worker: "coder-1", text: "Use tabs" }]);
  const facts = [{ kind: "delivered", message: `m${events("message.sent")[0].seq}` }];
  append({ type: "worker.logged", worker: "coder-1", offset: 1, facts });
  await sees("coder-1: delivered");
});

keys("a", "answers with a digit, or in words", async ({ ask, press, sees, state }) => {
  ask("1");
  ask("2");
  await sees("needs you 2");
  await press("a", "2", "enter");
  await sees("answered: semicolon");
  await sees("needs you 1");
  await press("a", "2 spaces", "enter");
  await sees("answered: 2 spaces");
  expect(state().items).toMatchObject({
    1: { answers: [{ answer: "semicolon" }] },
    2: { answers: [{ answer: "2 spaces" }] },
  });
});

keys("a", "lands nothing unseen, and sends nothing back without a note", async ({ offer, press, sees, events }) => {
  offer("1");
  await sees("needs you 1");
  for (const reply of [["1"], [" Land ", "enter"]]) {
    await press("a", ...reply);
    await sees("Land #1 on integration? (y/N)");
    await press("n");
    await sees("Nothing was done.");
  }
  await press("a", "2");
  await sees("Send #1 back");
  expect(events("entry.closed")).toEqual([]);
});

keys("p", "pauses and resumes", async ({ press, sees, state }) => {
  await press("p");
  await sees(/‖ paused[^]*p resume/);
  expect(state().paused).toBe(true);
  await press("p");
  await sees("● running");
  expect(state().paused).toBe(false);
});

keys("l", "lands only on a yes to the commit that it showed", async ({ offer, change, effect, press, sees, state }) => {
  offer("1");
  await sees("needs you 1");
  await press("l");
  await sees(/\+ripe[^]*\(y\/N\)/);
  await press("enter");
  await sees("Nothing was done.");
  await press("l");
  await sees("(y/N)");
  const sha = change("1", "rotten\n");
  await press("y");
  await sees("#1 has changed since you looked at it");
  expect(state().items[1].approved).toEqual([]);
  await press("l");
  await sees(/\+rotten[^]*\(y\/N\)/);
  await press("y");
  await soon(() => state().items[1].approved).toEqual(["land"]);
  effect({ kind: "push", item: "1", sha, onto: sha }, { pushed: true });
  await sees(`#1 landed on integration as ${sha.slice(0, 10)}`);
});

keys("d", "shows a harmless diff, and paging skips no line", async ({ offer, press, sees, screen }) => {
  offer("1", `\x1b[2Jwipe\n${Array.from({ length: 99 }, (_, line) => `line ${line}.\n`).join("")}`);
  await sees("needs you 1");
  await press("d");
  await sees("+␛[2Jwipe");
  const last = screen()
    .match(/line \d+\./g)
    .at(-1);
  await press(" ");
  await sees("line 35.");
  expect(screen()).toContain(last);
  await press("G");
  await sees("line 98.");
  await press("g", "j");
  await sees(/ 2–\d+ of/);
  await press("q");
  await sees("1 Items");
});

keys("v", "shows what the checks printed", async ({ offer, effect, scratch, press, sees }) => {
  const [sha, log] = [offer("1"), join(scratch, "test.log")];
  writeFileSync(log, "\x1b[32m12 passed\x1b[0m\n");
  const rungs = [{ name: "test", result: "green", ms: 5, log, note: null }];
  const run = { sha, exact: true, holds: [], rungs, failure: null, baseRed: false };
  effect({ kind: "check", item: "1", sha, approved: false, tree: "1" }, run);
  await sees("needs you 1");
  await press("v");
  await sees("│ 12 passed");
});

keys("o", "attaches to the selected worker, and says the way back", async ({ assign, press, sees, attached }) => {
  assign("1");
  assign("2");
  await sees(/coder-2 +starting/);
  await press("3", "j", "o");
  await sees("C-b L goes back");
  expect(attached).toEqual(["coder-2"]);
});

keys(
  "n",
  "files an issue, as the empty screen suggests",
  async ({ press, sees, state }) => {
    await sees("Press n to file an issue");
    await press("n", "enter", "Figs", "ctrl-j", "Dried ones.", "enter");
    await sees("filed as #1");
    expect(state().items).toMatchObject({
      1: { issue: { title: "Figs", body: expect.stringContaining("Dried ones."), labels: [] } },
    });
  },
  [],
);

keys(
  "b",
  "asks for each part of a bug, and loses none to a mistake",
  async (project) => {
    const { press, paste, sees, state, call, scratch } = project;
    for (const milestone of ["v1", "v2", "v3"])
      await call("bug", { title: milestone, seen: "a", expected: "b", milestone });
    await call("point", { milestone: "v2" });
    await press("7");
    await sees("goes first");
    await press("b");
    paste("long ".repeat(201));
    await press("enter");
    await sees("larger than the limit of 1000 bytes");
    await press("ctrl-u", "Worms\r\rA hole\rNo hole\r");
    await sees("Enter takes v2. Or type v1, v3, a new name.");
    await press("enter", join(scratch, "my\\ pear.png"), "enter");
    await sees("There is no file at");
    writeFileSync(join(scratch, "my pear.png"), png);
    await press("enter");
    await sees("filed as #4, in v2, proposed as the milestone pointed at");
    await press("b", "Mould\rGreen\rRed\rV3\r\r");
    await sees("filed as #5, in v3");
    expect(state().items[4].issue).toMatchObject({
      title: "Worms",
      labels: ["bug"],
      body: expect.stringMatching(/Seen\s+A hole\s+!\[Screenshot[^]*Expected\s+No hole/),
    });
  },
  [],
);

keys("s", "puts a queued item first", async ({ press, sees, events }) => {
  await press("j", "s");
  await sees("#2 goes first");
  expect(events("item.picked")).toMatchObject([{ item: "2" }]);
});

keys("x r", "stop an item after a yes, and carry it on", async ({ assign, press, sees, state }) => {
  assign("1");
  await sees(/coder-1 +starting/);
  await press("x");
  await sees("Stop #1? (y/N)");
  await press("escape");
  expect(state().items[1].status).toBe("running");
  await press("x", "y");
  await sees("✗ stopped");
  await press("r");
  await sees("#1 carries on at code");
  expect(state().items[1].status).toBe("running");
});

keys(
  "r",
  "retries an item whose queue entry offers that, whatever it is called",
  async ({ assign, append, press, sees }) => {
    assign("1");
    const choices = [{ label: "have another go", action: "retry" }];
    append({
      type: "entry.opened",
      entry: { type: "no-model", role: "coder", task: "code", kind: "budget", item: "1", text: "Over budget", choices },
    });
    await sees("needs you 1");
    await press("r");
    await sees("#1 carries on at code");
  },
);

keys("e", "sends an item back with a note", async ({ offer, press, sees, state }) => {
  offer("1");
  await sees("needs you 1");
  await press("e", "Peel them", "enter");
  await sees("#1 goes back to code");
  expect(state().items[1].note).toEqual({ kind: "person", text: "Peel them" });
});

keys("c", "sets the cap, lifts no pause, and refuses what is no amount", async ({ press, sees, call }) => {
  await call("pause");
  await press("c", "lots", "enter");
  await sees('"lots" is not an amount');
  await press("ctrl-u", "$77", "enter");
  await sees(/‖ paused.*\$0.00 \/ \$77/);
});

keys("u", "starts a supervisor that has gone", async ({ down, press, sees }) => {
  down();
  await sees("○ down");
  await press("u");
  await sees("● running");
});

keys("enter ? escape", "open the row and the help, and back out", async ({ press, sees, screen }) => {
  await press("j", "enter");
  await sees(/^╭ #2 Pears/m);
  await press("escape", "?");
  await sees(bindings[0].help);
  const top = screen();
  await press("G");
  await sees("In a text box");
  for (const { help } of bindings) expect(top + screen()).toContain(help.slice(0, 60));
  await press("escape", "5");
  await sees("╭ 5 Journal");
  await press("escape");
  await sees("▸ #2");
});

keys(
  "j down k up pagedown pageup g home G end",
  "move the selection, and stop at the ends",
  async ({ press, selects }) => {
    const path = { j: 2, down: 3, pagedown: 18, k: 17, up: 16, G: 20, pageup: 5, g: 1, end: 20, home: 1 };
    for (const [key, id] of Object.entries(path)) {
      await press(key);
      await selects(`#${id} `);
    }
    await press("k", "j");
    await selects("#2 ");
    await press("G", "j", "k");
    await selects("#19 ");
  },
  Array.from({ length: 20 }, () => "Fruit"),
);

keys("1 2 3 4 5 6 7 8 9 0 tab right shift-tab left", "go from view to view", async ({ ask, press, sees }) => {
  ask("1");
  const shows = [
    /▸ #1 +Apples/,
    /▸ #1 +Which/,
    "▸ coder-1",
    "╭ 4 Spend",
    "╭ 5 Journal",
    "╭ 6 Schedules",
    "╭ 7 Milestones",
    /╭ 8 Specs[^]*No specs yet/,
    "╭ 9 Builds",
    "╭ 0 Lessons",
  ];
  const path = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1].map((view) => [String(view % 10), view]);
  for (const [key, view] of [...path, ["left", 10], ["shift-tab", 9], ["right", 10], ["tab", 1]]) {
    await press(key);
    await sees(shows[view - 1]);
  }
});

keys("7 s x z", "point at a milestone, pause it, and undo both", async ({ append, press, sees, selects, state }) => {
  const issues = Object.values(state().items).map(({ issue }) => ({
    ...issue,
    milestone: issue.id === "1" ? "alpha" : "beta",
  }));
  append(...intake(state(), { issues, problems: {} }, { whole: true }));
  await press("7");
  await selects("alpha");
  await press("down");
  await selects("beta");
  await sees(/Pears[^]*Plums/);
  await press("s");
  await sees(/beta.*goes first[^]*alpha/);
  expect(state().pointed).toBe("beta");
  await selects("beta");
  await press("x");
  await sees(/beta.*paused/);
  expect(state().pausedMilestones).toEqual(["beta"]);
  await press("s");
  await soon(() => state().pausedMilestones).toEqual([]);
  await sees(/beta.*goes first/);
  await press("z");
  await soon(() => state().pointed).toBeNull();
});

keys("0 s e x", "accept, edit and drop a lesson", async ({ offer, call, append, state, press, sees }) => {
  offer("1");
  await call("send-back", { item: "1", note: "Peel them" });
  append(...lessonRules.first[0]({ state: state() }));
  await press("0");
  await sees(/Peel them.*proposed/);
  await press("s");
  await sees(/Peel them.*accepted/);
  await press("e", " first", "enter", "enter");
  await sees(/Peel them first.*accepted/);
  await press("x", "y");
  await sees("No lessons.");
});

// They need a running loop, so test/e2e/tui.test.ts has them do their work.
keys("m C A R P", "say what they need", async ({ press, sees }) => {
  const needs = {
    m: "waits for you.",
    C: "or that has landed",
    A: "waits for you.",
    R: "an issue that",
    P: "nothing over",
  };
  for (const [key, why] of Object.entries(needs)) {
    await press(key);
    await sees(why);
  }
});

keys("/", "filters as it is typed, until escape", async ({ press, sees, selects, screen }) => {
  await press("/", "PLU");
  await selects("Plums");
  expect(screen()).not.toContain("Apples");
  await press("enter", "/", "zz", "enter");
  await sees("Nothing matches");
  await press("escape");
  await sees("Apples");
});

for (const key of ["q", "ctrl-c"]) {
  keys(key, "quits, and changes nothing", async ({ press, listening, journal }) => {
    const before = journal();
    expect(listening()).toBe(true);
    await press(key);
    await soon(listening).toBe(false);
    expect(journal()).toEqual(before);
  });
}

test("a disabled key says why, and does nothing", async () => {
  const project = await makeServedProject();
  const { press, sees } = await project.open();
  const refuses = async (reasons) => {
    const before = project.journal();
    for (const [key, why] of Object.entries(reasons)) {
      await press(key);
      await sees(why);
    }
    expect(project.journal()).toEqual(before);
  };
  await refuses({
    t: "No worker is on this row",
    a: "Nothing needs an answer",
    d: "#1 has not started",
    l: "Nothing is ready to land",
    o: "No worker is on this row",
    v: "#1 has not started",
    r: "#1 has not stopped",
    e: "#1 has no work in progress",
    u: "The supervisor is running",
  });
  project.assign("1");
  await sees(/coder-1 +starting/);
  await refuses({ s: "#1 has started already", d: "#1 has no change yet", v: "#1 has not been checked yet" });
  project.append({ type: "item.closed", item: "1", reason: "abandoned" });
  await sees("– closed");
  await refuses({ x: "#1 is closed already" });
  await press("2");
  await refuses({ x: "Select an item first", enter: "There is no row here" });
  project.append({
    type: "entry.opened",
    entry: { type: "notice", kind: "notice", item: null, text: "No remote", choices: [] },
  });
  await sees("No remote");
  await refuses({ a: "This takes no answer" });
});

keys("w T W", "shows the report, a transcript and the projects", async ({ ask, press, sees, paths }) => {
  ask("1");
  const message = { role: "assistant", content: [{ type: "text", text: "I would use \x1b]0;commas" }] };
  writeFiles(paths.worker("coder-1"), { "session.jsonl": `${JSON.stringify({ message })}\n{"torn` });
  await sees("needs you 1");
  await press("w");
  await sees(/Since your last look[^]*0 landed[^]*q1 #1 +Apples +Which separator\?/);
  await press("escape", "T");
  await sees(/coder-1 says[^]*I would use ␛\]0;commas/);
  await press("escape", "W");
  await sees("Projects on this machine");
});
