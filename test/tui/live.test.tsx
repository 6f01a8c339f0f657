import { expect, onTestFinished, test, vi } from "vitest";
import { makeServedProject, soon } from "../support/tui.tsx";

test("the selection stays on its item when rows reorder, and so does an open box", async () => {
  const { open, ask, state, events } = await makeServedProject();
  const { press, sees, selects } = await open();
  await selects("Apples");
  ask("3");
  await sees(/#3 +Plums[^]*▸ #1 +Apples/);
  await press("s");
  await sees("#1 goes first");
  expect(events("item.picked")).toMatchObject([{ item: "1" }]);

  await press("a", "a pipe");
  ask("1");
  await sees("needs you 2");
  await press("enter");
  await sees("answered: a pipe");
  expect(state().items).toMatchObject({ 1: { answers: [] }, 3: { answers: [{ answer: "a pipe" }] } });
});

test("an answer that another TUI got in first is refused, and its text is kept", async () => {
  const { open, ask, state } = await makeServedProject();
  ask("1");
  const [one, other] = [await open(), await open()];
  await one.press("a", "a pipe");
  await other.press("a", "1", "enter");
  await one.sees("needs you 0");
  await one.press("enter");
  await one.sees(/> a pipe[^]*There is no entry "q1"/);
  expect(state().items[1].answers).toMatchObject([{ answer: "comma" }]);
});

test("it says when the supervisor has gone, and reconnects to what it missed, told once", async () => {
  const { open, up, down, ask } = await makeServedProject();
  const { press, sees, screen, bells } = await open();
  down();
  await sees("The supervisor has gone. Reconnecting…");
  ask("2");
  await up();
  await sees(/● running.*needs you 1/);
  expect(screen()).not.toContain("has gone");
  expect(bells()).toBe(1);
  await press("5");
  await sees(/5 Journal[^]*Which separator/);
  expect(screen().match(/^│[^│]*Plums/gm)).toHaveLength(1);
});

test("the bell rings for a new question, and for nothing that was there before", async () => {
  const { open, ask, call } = await makeServedProject();
  ask("1");
  const { sees, bells } = await open();
  await call("pause");
  await sees("paused");
  expect(bells()).toBe(0);
  ask("2");
  await sees("needs you 2");
  await call("answer", { question: "q1", text: "1" });
  await sees("needs you 1");
  expect(bells()).toBe(1);
});

test("a page that was slow to come does not cover a box that has opened since", async () => {
  const { open, offer, state } = await makeServedProject();
  offer("1");
  const { press, sees, screen } = await open();
  await press("l", "n");
  await sees(/New issue[^]*Close the box/);
  await press("escape", "y", "p");
  await sees("‖ paused");
  expect(screen()).not.toContain("(y/N)");
  expect(state().items[1].approved).toEqual([]);
});

test("a worker's page keeps up with what the worker does", async () => {
  const { open, assign, append } = await makeServedProject();
  assign("1");
  const { press, sees } = await open();
  await press("3", "enter");
  await sees(/^╭ coder-1/m);
  append({
    type: "worker.logged",
    worker: "coder-1",
    offset: 1,
    facts: [{ kind: "tool", name: "bash", detail: "make" }],
  });
  await sees("bash make");
});

async function answering() {
  const { open, ask, state } = await makeServedProject(["Apples"]);
  ask("1");
  const tui = await open();
  const sends = async (answer) => {
    await tui.press("enter");
    await soon(() => state().items[1].answers).toMatchObject([{ answer }]);
  };
  return { ...tui, state, sends };
}

test("a paste is text: whole in a box, and never keys outside one", async () => {
  const { press, paste, sees, sends, state } = await answering();
  paste("pa1q");
  await sees("Press a key that opens a box");
  await press("a");
  paste("1 or 2\r\nq \x1b[31m日本 \uF8FF pie\rlast");
  await sees(/> 1 or 2[^]*q ␛\[31m日本 \uF8FF pie[^]*last/);
  await sends("1 or 2\nq \x1b[31m日本 \uF8FF pie\nlast");
  expect(state().paused).toBe(false);
});

test("a box edits several lines, by whole characters", async () => {
  const { press, sees, sends } = await answering();
  await press("a", "one 👩‍👩‍👧x", "left", "left");
  await sees("> one 👩‍👩‍👧x");
  await press("right", "backspace", "delete", "two", "ctrl-j", "three four", "ctrl-w", "five");
  await press("home", "up", "> ", "down", "ctrl-e", "!");
  await sends("> one two\nthree five!");
});

test("$EDITOR gets the text and gives it back, and one that fails loses nothing", async () => {
  const { press, sees, sends } = await answering();
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("VISUAL", "");
  vi.stubEnv("EDITOR", "false");
  await press("a", "draft", "ctrl-g");
  await sees(/> draft[^]*false failed/);
  vi.stubEnv("EDITOR", String.raw`printf ' two\nthree\n' >>`);
  await press("ctrl-g");
  await sees(/> draft two[^]*three/);
  await sends("draft two\nthree");
});

test("a reply that begins with a digit stays text, and so does a number with a space after it", async () => {
  const { press, sees, sends } = await answering();
  await press("a", "2");
  await sees('Enter picks "semicolon"');
  await press(" ");
  await sends("2");
});

test("Escape keeps a draft, each part of it, until it is sent", async () => {
  const { press, sees, sends, screen } = await answering();
  await press("b", "Worms\rA ho", "escape", "a", "2 spaces", "escape", "b");
  await sees("> Worms");
  await press("enter", "le\rNo hole\r\r\r");
  await sees("filed as #2");
  await press("b");
  await sees("File a bug, 1 of 5");
  expect(screen()).not.toContain("> Worms");
  await press("escape", "a");
  await sends("2 spaces");
});

test("abandoning asks first, and the train and the base's lead are on the home screen", async () => {
  const { open, append, assign, change, state } = await makeServedProject();
  assign("1");
  change("2", "ripe\n");
  const branches = {
    base: "integration",
    default: "main",
    baseSha: "a",
    defaultSha: "b",
    ahead: 3,
    behind: 0,
    merge: "",
  };
  append(
    { type: "item.stopped", item: "1", reason: "It gave up" },
    { type: "item.moved", item: "2", step: "land" },
    { type: "gate.joined", item: "2", atOnce: true },
    { type: "branches.seen", branches },
  );
  const { press, sees } = await open();
  await sees(/3 ahead of main[^]*Train: .*#2/);
  await press("a", "2");
  await sees("Abandon #1? (y/N)");
  await press("2");
  await sees("Nothing was done.");
  expect(state().items[1].status).toBe("stopped");
  await press("a", "2", "y");
  await sees("#1 is abandoned");
});
