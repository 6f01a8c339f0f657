import { stripVTControlCharacters } from "node:util";
import { render } from "ink-testing-library";
import { expect, onTestFinished } from "vitest";
import { clientFor } from "../../src/api/client.ts";
import { execute } from "../../src/api/execute.ts";
import { serve } from "../../src/api/server.ts";
import { features } from "../../src/features/index.ts";
import { openJournal } from "../../src/journal/journal.ts";
import { loadProfile } from "../../src/profile/load.ts";
import { featureRules } from "../../src/rules.ts";
import { openTracker } from "../../src/tracker/open.ts";
import { viewOf } from "../../src/views/view.ts";
import { App } from "../../tui/app.tsx";
import { createStore } from "../../tui/store.ts";
import { makeProject } from "./project.ts";

/** What a terminal sends for each named key. */
const bytes = {
  enter: "\r",
  escape: "\x1b",
  tab: "\t",
  "shift-tab": "\x1b[Z",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  home: "\x1b[H",
  end: "\x1b[F",
  pageup: "\x1b[5~",
  pagedown: "\x1b[6~",
  delete: "\x1b[3~",
  backspace: "\x7f",
  ...Object.fromEntries(Array.from("acegjuw", (key) => [`ctrl-${key}`, String.fromCharCode(key.charCodeAt(0) - 96)])),
};

export const soon = (condition) => expect.poll(condition, { interval: 5, timeout: 15_000 });

/** The real commands and socket on a real journal. No loop runs, so an item moves only when the test moves it. */
export async function makeServedProject(titles = ["Apples", "Pears", "Plums"]) {
  const project = await makeProject();
  const { paths, git } = project;
  const profile = loadProfile(paths.profile);
  const journal = openJournal(paths, () => []);
  const waiting = new Set();
  let server;
  const append = (...events) => {
    const stamped = journal.append(events);
    for (const condition of waiting) condition();
    server?.changed();
    return stamped;
  };
  const until = (condition) =>
    new Promise((resolve) => {
      const check = () => condition(journal.state) && resolve(condition(journal.state));
      waiting.add(check);
      check();
    }).finally(() => waiting.clear());
  const host = {
    paths,
    profile,
    tracker: openTracker(profile),
    waits: new Map(),
    features: featureRules,
    recent: journal.recent,
    append: (events) => append(...events),
    supervisor: { pid: process.pid, until, stop: async () => {} },
    get state() {
      return journal.state;
    },
  };
  const up = async () => void (server = await serve(host, (...call) => execute(host, ...call)));
  const down = () => {
    server?.close();
    server = undefined;
  };
  await up();
  onTestFinished(() => {
    down();
    journal.close();
  });
  for (const title of titles) await project.call("add", { title });

  const effect = (intent, result) => {
    const [{ seq }] = append({ type: "effect.started", effect: intent });
    append({ type: "effect.done", effect: `e${seq}`, kind: intent.kind, result });
  };
  /** Gives an item a coder with a window. */
  const assign = (item) => {
    const worker = `coder-${item}`;
    const job = { item, worker, step: "code", seat: "coder", role: "coder", model: "scripted/coder" };
    append(
      { type: "item.moved", item, step: "code" },
      { type: "assignment.opened", job: { ...job, expects: "done", tree: item, writes: true, sha: null } },
    );
    effect({ kind: "open", worker }, { pane: `%${item}`, pid: 0 });
  };
  const ask = (item, question = "Which separator?", options = ["comma", "semicolon"]) => {
    assign(item);
    const { assignment } = journal.state.workers[`coder-${item}`];
    append({ type: "assignment.asked", assignment, call: "1", question, options });
  };
  /** Gives an item a real commit that adds `text`. */
  const change = (item, text) => {
    const base = git("rev-parse", "HEAD");
    project.commit({ "fruit.txt": text });
    const head = git("rev-parse", "HEAD");
    git("init", "--quiet", "--bare", paths.mirror);
    git("push", "--quiet", paths.mirror, "HEAD:refs/heads/work");
    const made = { head, patch: head, files: ["fruit.txt"], added: 1, removed: 0 };
    effect({ kind: "collect", item }, { tree: { base, work: head, change: made } });
    return head;
  };
  const offer = (item, text = "ripe\n") => {
    append({ type: "item.moved", item, step: "land" });
    const head = change(item, text);
    const choices = [
      { label: "land", action: "approve" },
      { label: "send back", action: "send-back" },
    ];
    append({
      type: "entry.opened",
      entry: { type: "approval", kind: "land", item, text: "Ready to land", choices, grants: "land" },
    });
    return head;
  };
  const state = () => journal.state;
  return {
    ...project,
    append,
    effect,
    assign,
    ask,
    change,
    offer,
    up,
    down,
    state,
    open: (view = viewOf(features), client = clientFor(paths)) => open({ client, view, up }),
  };
}

async function open(options) {
  const attached = [];
  const pressed = new Set();
  const attach = async (worker) => attached.push(worker) && "C-b L goes back";
  const store = createStore({ ...options, attach });
  const { stdin, stdout, frames, unmount } = render(<App store={store} />);
  onTestFinished(unmount);
  const screen = () => stripVTControlCharacters(frames.findLast((frame) => frame.includes("\n")) ?? "");
  const sees = (text) => soon(screen).toMatch(text);
  const depth = () => [!store.ui.prompt, !store.ui.pager, store.ui.filter, store.ui.section];
  await sees("● running");
  stdout.rows = 30;
  stdout.emit("resize");
  await soon(() => screen().split("\n")).toHaveLength(30);
  return {
    screen,
    sees,
    attached,
    pressed,
    listening: () => stdin.listenerCount("readable") > 0,
    bells: () => frames.filter((frame) => frame === "\x07").length,
    frames,
    selects: (text) => soon(() => screen().match(/▸ [^│]*/)?.[0]).toContain(text),
    paste: (text) => stdin.write(`\x1b[200~${text}\x1b[201~`),
    /** Presses named keys, and types anything else. */
    async press(...keys) {
      for (const key of keys) {
        const before = depth();
        pressed.add(key);
        stdin.write(bytes[key] ?? key);
        // Ink holds an escape back, in case it begins a sequence.
        if (key === "escape") await soon(depth).not.toEqual(before);
      }
    },
  };
}
