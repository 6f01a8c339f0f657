import { expect, test } from "vitest";
import { writeFiles } from "../support/project.ts";
import { makeServedProject, soon } from "../support/tui.tsx";

const outline = (more) => ({
  status: "approved",
  behaviours: 4,
  built: 1,
  problems: [],
  steps: [],
  digest: "",
  ...more,
});

test("a spec shows its progress, its problems, and each step with its item's status", async () => {
  const { open, append, assign } = await makeServedProject();
  const steps = ["1", "2", null].map((issue, at) => ({ id: `1.${at + 1}`, title: `Step ${at + 1}`, issue }));
  const problems = ["B2 is in no step"];
  append(
    { type: "spec.seen", path: "specs/cart.md", blob: "a", outline: outline({ title: "Cart", steps }) },
    {
      type: "spec.seen",
      path: "specs/tax.md",
      blob: "b",
      outline: outline({ title: "Tax", status: "draft", problems }),
    },
  );
  const { press, sees } = await open();
  await press("8");
  await sees(/Cart +approved .* 1\/4[^]*Tax +draft, 1 problem/);
  assign("1");
  await sees(/1\.1 Step 1 +#1 ● code[^]*1\.2 Step 2 +#2 ○ queued[^]*1\.3 Step 3 +not filed[^]*--apply/);
  await press("j");
  await sees("B2 is in no step");
});

test("the manager, which has no item, can be told and attached to", async () => {
  const { open, append, effect, events } = await makeServedProject();
  append({ type: "manager.hired", model: "scripted/spare" });
  effect({ kind: "open", worker: "manager" }, { pane: "%1", pid: 0 });
  const { press, sees, attached, screen } = await open();
  await press("t");
  await sees("No worker is on this row");
  await press("3", "o");
  await sees("C-b L goes back");
  expect(attached).toEqual(["manager"]);
  expect(screen()).not.toContain("null");
  await press("t", "What is next?", "enter");
  await soon(() => events("message.sent")).toMatchObject([{ worker: "manager", text: "What is next?" }]);
});

test("a release shows its targets and its question, and `a` on its row answers that and no other", async () => {
  const { open, append, effect, ask, state } = await makeServedProject();
  ask("1");
  append({ type: "release.asked", name: "1.0" });
  const sha = "abc1234".padEnd(40, "0");
  const targets = [
    { name: "pack", public: false },
    { name: "upload", public: true },
  ];
  effect({ kind: "pin", sha, targets }, { sha });
  effect(
    { kind: "build", target: { ...targets[0], run: "make", timeout: 1000 }, sha, release: "1.0" },
    { failure: "exited with status 3", log: "/pack.log" },
  );
  const choices = [{ label: "try again", action: "approve" }];
  append({
    type: "entry.opened",
    entry: { type: "release", kind: "stop", item: null, text: "Pack failed.", choices },
  });
  const { press, sees } = await open();
  await press("9");
  await sees(/release 1\.0 has stopped[^]*pack 1\.0 +red abc1234[^]*upload 1\.0 +waiting/);
  await sees(/Pack failed[^]*1 try again/);
  await press("j");
  await sees(/Builds the release 1\.0[^]*It exited with status 3[^]*log +\/pack\.log/);
  await press("k", "a", "1");
  await soon(() => Object.values(state().queue)).toMatchObject([{ kind: "question" }]);
});

test("after an absence the first screen is the report, and the manager's replies are on its row", async () => {
  const { open, append, paths } = await makeServedProject();
  append({ type: "manager.hired", model: "scripted/spare" });
  append({ type: "worker.replied", worker: "manager", text: "Plums go next." });
  writeFiles(paths.state, { "activity.json": JSON.stringify({ at: Date.now() - 8 * 3_600_000, beforeAbsence: 0 }) });
  const { press, sees } = await open();
  await sees(/Since your last look[^]*3 waiting/);
  await press("escape", "3");
  await sees(/Its reply at \d\d:\d\d[^]*Plums go next\./);
});
