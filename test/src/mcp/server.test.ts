import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { clientFor } from "../../../src/api/client.ts";
import { packageFile } from "../../../src/paths.ts";
import { makeProject, scratchFolder } from "../../support/project.ts";

const mcp = (role) => [packageFile("bin/pipeline.js"), "mcp", "--role", role];

async function connect(role, { root = scratchFolder(), env } = {}) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args: mcp(role), cwd: root, env }));
  return client;
}

const workers = "coder reviewer planner scout fixer triager security acceptance shadow".split(" ");

test.each([
  ...workers.map((role) => [role, "ask done report verdict"]),
  ["manager", "bug check draft look next point propose recommend settle start status tell"],
])("the official client lists the tools of the role %s", async (role, names) => {
  const { tools } = await (await connect(role)).listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual(names.split(" "));
});

test("a client uses the manager's tools with no supervisor, and gets none of a person's", async () => {
  const project = await makeProject();
  const client = await connect("manager", project);
  const call = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;

  expect(await call("bug", { title: "Greets twice", seen: "Two.", expected: "One." })).toContain("filed as #1");
  expect(await call("start", { item: "1" })).toBe("#1 goes first");
  expect(JSON.parse(await call("next"))).toMatchObject([{ id: "1" }]);
  expect(JSON.parse(await call("check", { item: "1" })).body).toContain("A model filed this");
  expect(await call("check")).toContain("check item: ");
  expect(await call("tell", { worker: "coder-1", text: "Hello." })).toContain("pipeline up");
  for (const name of ["answer", "approve", "land", "resume"] as const) {
    expect(await call(name)).toBe(`There is no tool called ${name}.`);
    await expect(clientFor(project.paths, { kind: "manager" }).call(name, {})).rejects.toThrow("may not call");
  }
});

test("a worker's call with no worker behind it is refused", async () => {
  const client = await connect("coder");
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === "done").inputSchema.required).toEqual(["summary"]);
  expect(await client.callTool({ name: "done", arguments: { summary: "Did it." } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("No worker") }],
  });
});

test("an unknown role exits 2, and the roles are named", async () => {
  const { exitCode, stderr } = await execa(process.execPath, mcp("baker"), { cwd: scratchFolder(), reject: false });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/coder.*reviewer.*got baker/);
});
