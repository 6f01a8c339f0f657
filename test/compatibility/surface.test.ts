// Every name that 0.1.0 made public is still there. A later version may add more.
import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { parse } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { clientFor } from "../../src/api/client.ts";
import { packageFile } from "../../src/paths.ts";
import { startWeb } from "../support/page.ts";
import { makeProject, scratchFolder } from "../support/project.ts";
import { asking } from "../support/windows.ts";
import { expectAsRecorded, fixture, readRecord } from "./fixtures.ts";

const surface: {
  /** Each command's arguments and flags. The empty name is the program itself. */
  commands: Record<string, { arguments: string[]; flags: string[] }>;
  /** A `*` stands for a name that the user chooses. */
  profileKeys: string[];
  socket: Record<string, { callers: ("person" | "manager" | "worker")[]; parameters: string[] }>;
  routes: { GET: string[]; POST: string[] };
} = readRecord("0.1.0/surface.json");

const program = packageFile("bin/pipeline.js");

test("every command takes its arguments and flags", async () => {
  for (const [name, released] of Object.entries(surface.commands)) {
    const { stdout } = await execa(process.execPath, [program, ...(name ? [name] : []), "--help"]);
    const [usage = ""] = stdout.replace(" [options]", "").split("\n");
    // Names are free to change, and optional arguments may follow.
    const pattern = released.arguments.map((word) => (word.startsWith("<") ? " [<[]\\S+" : " \\[\\S+")).join("");
    expect(usage).toMatch(new RegExp(`^Usage: ${`pipeline ${name}`.trim()}${pattern}( \\[\\S+)*$`));
    const flags = stdout.match(/(?<=^ {2})-\S+( \S+)*/gm)?.map((flag) => flag.replace(/<.*>/, "<value>"));
    expect(flags, name).toEqual(expect.arrayContaining(released.flags));
  }
});

test("every profile key is taken", async () => {
  const folder = scratchFolder();
  cpSync(fixture("0.1.0/profiles"), folder, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: folder, PIPELINE_STATE_DIR: join(folder, "state") };
  const keys: string[] = [];
  for (const file of ["local.toml", "github.toml"].map((name) => join(folder, name))) {
    const load = () =>
      execa(process.execPath, [program, "--project", file, "schedule"], { env, extendEnv: false, reject: false });
    keys.push(...keysOf(parse(readFileSync(file, "utf8"))).map((key) => key.replace(/^(providers|mcp)\.\w+/, "$1.*")));
    expect(await load()).toMatchObject({ exitCode: 0, stderr: "" });
    // That proves something only as long as an unknown key is refused.
    appendFileSync(file, "unknown = 1\n");
    expect(await load()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("unknown") });
  }
  expect(keys).toEqual(expect.arrayContaining(surface.profileKeys));
});

test.for(["manager", "coder"])("the role %s has every MCP tool and parameter", async (role) => {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [program, "mcp", "--role", role],
      cwd: scratchFolder(),
    }),
  );
  const { tools } = await client.listTools();
  expectAsRecorded(
    `0.1.0/tools/mcp-${role}`,
    Object.fromEntries(tools.map((tool) => [tool.name, parametersOf(tool.inputSchema)])),
  );
});

test("a running supervisor serves every tool of a worker, command of the socket and route of the page", async () => {
  const project = await makeProject({ script: () => asking });
  project.file(1);
  await project.pipeline("up");
  await expect.poll(() => project.asks.length).toBe(1);
  const { tools } = project.asks[0].request;
  expectAsRecorded(
    "0.1.0/tools/pi-coder",
    Object.fromEntries(tools.map((tool) => [tool.name, parametersOf(tool.input_schema)])),
  );

  // A call with one unknown parameter does nothing, and its refusal names every parameter that is unknown.
  const refusal = 'Unrecognized key: "unknown"';
  for (const [command, { callers, parameters }] of Object.entries(surface.socket)) {
    const input = Object.fromEntries([...parameters, "unknown"].map((name) => [name, null]));
    for (const kind of callers) {
      const { call } = clientFor(
        project.paths,
        kind === "worker" ? { kind, name: "coder-1", call: command } : { kind },
      );
      await expect(call(command as never, input as never), `${kind} ${command}`).rejects.toThrow(refusal);
    }
  }
  const watched = Promise.withResolvers();
  onTestFinished(clientFor(project.paths).watch(watched.resolve, watched.reject));
  expect(await watched.promise).toMatchObject({ items: [{ id: "1" }] });

  const { url } = await startWeb(project);
  for (const route of surface.routes.GET) {
    const response = await fetch(url.origin + route + url.search);
    expect(response.status, route).toBe(200);
    await response.body?.cancel();
  }
  for (const route of surface.routes.POST) {
    const response = await fetch(url.origin + route + url.search, { method: "POST", body: '{"unknown":null}' });
    expect(await response.json(), route).toMatchObject({ error: expect.stringContaining(refusal) });
  }
});

/** The dotted path of every table and key. The entries of a list share its path. */
function keysOf(value: unknown, path: string[] = []): string[] {
  if (Array.isArray(value)) return value.flatMap((entry) => keysOf(entry, path));
  if (typeof value !== "object") return [];
  return Object.entries(value as object).flatMap(([key, inner]) => [
    [...path, key].join("."),
    ...keysOf(inner, [...path, key]),
  ]);
}

/** The type of each parameter, and which are required: a new one must be optional. */
function parametersOf({
  properties = {},
  required = [],
}: {
  properties?: Record<string, object>;
  required?: string[];
}) {
  const types = Object.entries(properties).map(([name, { type }]: [string, { type?: string }]) => [
    name,
    type ?? "any",
  ]);
  return { types: Object.fromEntries(types), required: required.toSorted() };
}
