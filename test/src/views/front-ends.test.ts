import { expect, onTestFinished, test, vi } from "vitest";
import { wholeProgram } from "../../../bin/program.ts";
import { clientFor } from "../../../src/api/client.ts";
import { actionCommands } from "../../../src/cli/actions.ts";
import { printedText } from "../../../src/cli/print.ts";
import { buildProgram } from "../../../src/cli/program.ts";
import { features } from "../../../src/features/index.ts";
import { toolsetFor } from "../../../src/mcp/roles.ts";
import { printedStatus } from "../../../src/views/status.ts";
import { viewOf, withActions } from "../../../src/views/view.ts";
import { servePage } from "../../../src/web/server.ts";
import { browserTest, openPage } from "../../support/page.ts";
import { makeServedProject, soon } from "../../support/tui.tsx";

const hurry = {
  action: "hurry",
  command: "start",
  key: "h",
  help: "Hurry the item",
  on: "item",
  offer: ({ id, title }) => ({
    label: "Hurry it",
    input: { item: id },
    disabled: title === "Plums" ? "Plums take their time." : undefined,
  }),
};
const view = viewOf([...features, { view: { actionTypes: [hurry] } }]);

/** What the command line prints, with our view. */
async function printed({ paths, env, program = wholeProgram(view) }, ...words) {
  vi.stubEnv("PIPELINE_STATE_DIR", env.PIPELINE_STATE_DIR);
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  try {
    await program.parseAsync(["--project", paths.profile, ...words], { from: "user" });
    return write.mock.calls.map(([text]) => text).join("");
  } finally {
    write.mockRestore();
    vi.unstubAllEnvs();
  }
}

browserTest(
  "an action that is added once is in the CLI, the TUI, the page and MCP, and is disabled in all alike",
  async () => {
    const project = await makeServedProject();
    const { paths } = project;
    const picked = () => project.events("item.picked").map(({ item }) => item);

    expect(await printed(project, "show", "1")).toMatch(/Hurry it +pipeline start 1/);
    expect(await printed(project, "show", "3")).not.toContain("Hurry it");

    const { press, sees } = await project.open(view);
    await sees("h hurry it");
    await press("G", "h");
    await sees("Plums take their time.");
    await press("g", "h");
    await soon(picked).toEqual(["1"]);

    const page = await openPage(new URL(`${await servePage(clientFor(paths), view, 0, project.up)}#items/3`));
    const button = page.getByRole("button", { name: "Hurry it" });
    expect([await button.isDisabled(), await button.getAttribute("title")]).toEqual([true, "Plums take their time."]);
    await page.getByRole("link", { name: "Pears" }).click();
    await button.click();
    await soon(picked).toEqual(["1", "2"]);

    const { tools } = await toolsetFor({ role: "manager" }, () => paths, view);
    const [{ text }] = await tools.find(({ name }) => name === "status").call({});
    const { actions } = JSON.parse(text);
    expect(actions.filter(({ action }) => action === "hurry")).toEqual(
      ["1", "2"].map((item) => ({ action: "hurry", label: "Hurry it", tool: "start", input: { item } })),
    );
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(actions.map(({ tool }) => tool)));
  },
);

test("a model is not offered what its command would refuse it", async () => {
  const { call } = await makeServedProject(["Apples", "Pears"]);
  await call("stop", { item: "1" });
  const { actions } = withActions(await call("status"), viewOf(features), ["start"]);
  expect(actions).toMatchObject([{ action: "start", input: { item: "2" } }]);
});

test("an action on an item gets a command of its own, which says why it is disabled", async () => {
  const project = await makeServedProject();
  await expect(printed(project, "diff", "1")).rejects.toThrow("#1 has not started.");
  project.offer("1");
  expect(await printed(project, "diff", "#1")).toMatch(/fruit\.txt[^]*\+ripe/);
});

test("so does an action on anything else, and its fields are its arguments", async () => {
  const project = await makeServedProject();
  const note = { name: "text", label: "Why?", kind: "line" };
  const decline = {
    ...hurry,
    command: "answer",
    on: "entry",
    offer: ({ id }) => ({ label: "Decline", input: { question: id }, dialog: { fields: [note], confirm: "Yes" } }),
  };
  const program = (...words) => {
    const commands = buildProgram({ view: { ...view, actionTypes: [decline] } }, [actionCommands]);
    return printed({ ...project, program: commands }, ...words);
  };
  project.ask("1", "What now?", []);
  await expect(program("answer", "q9", "No.")).rejects.toThrow("There is no hurry for q9.");
  await expect(program("answer", "q1")).rejects.toThrow("The argument <text> is missing: Why?");
  await expect(program("answer", "q1", "No", "way")).rejects.toThrow('"way" is one argument too many.');
  expect(await program("answer", "q1", "No.")).toBe("answered: No.\n");
});

test("the command line that `show` gives for an answer in words can be typed as it is", async () => {
  const project = await makeServedProject();
  project.ask("1", "Which?", ["this", "that"]);
  const [, line] = /pipeline (answer .*) <text>/.exec(await printed(project, "show", "1"));
  expect(await printed(project, ...line.split(" "), "2")).toBe("answered: 2\n");
});

test("an option acts by what it is, and not by what it is called", async () => {
  const { open, append, ask, change, state } = await makeServedProject();
  append({ type: "item.moved", item: "2", step: "land" });
  change("2", "ripe\n");
  const choices = [{ label: "ship it", action: "approve" }];
  append({
    type: "entry.opened",
    entry: { type: "approval", kind: "land", item: "2", text: "Ready", choices, grants: "land" },
  });
  ask("1", "What now?", ["land", "send back"]);
  const { press, sees } = await open();
  await press("2", "a", "1");
  await sees(/\+ripe[^]*Land #2 on integration\?/);
  await press("n", "j", "a", "1", "enter");
  await soon(() => state().items[1].answers).toMatchObject([{ answer: "land" }]);
});

test("a failing background task is shown in the CLI, the TUI and the page", async () => {
  const project = await makeServedProject();
  const problems = [{ task: "fetch", error: "no route to host", since: new Date().toISOString() }];
  const status = { ...(await project.call("status")), problems };
  const client = { ...clientFor(project.paths), watch: (each) => each(status, []) ?? (() => {}) };
  const warning = /Failing since .*: fetch: no route to host/;

  expect(printedText(printedStatus(status, view))).toMatch(warning);
  await (await project.open(view, client)).sees(warning);
  const events = new AbortController();
  onTestFinished(() => events.abort());
  const { origin, search } = new URL(await servePage(client, view, 0, project.up));
  const { body } = await fetch(`${origin}/view${search}`, { signal: events.signal });
  expect(new TextDecoder().decode((await body.getReader().read()).value)).toMatch(warning);
});
