import { existsSync } from "node:fs";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { toolsFor } from "../api/table.ts";
import { callAsWorker, endsTurn } from "../api/worker-call.ts";
import { Mistake, Refusal } from "../errors.ts";
import { readJson, writeWhole } from "../files.ts";
import { type WorkerSetup, workerFiles } from "../workers/setup.ts";
import type { Tool, Toolset } from "./server.ts";

/** A worker's tools: its commands and, given its folder, the tools that act in its tree. */
export async function workerTools(folder: string | undefined): Promise<Toolset> {
  if (folder === undefined) return { tools: toolsFor("worker").map((tool) => ({ ...tool, call: refuse })) };
  const files = workerFiles(folder);
  if (!existsSync(files.setup)) throw new Mistake(`--worker: ${folder} is not a worker's folder.`);
  const setup = (): WorkerSetup => readJson<WorkerSetup>(files.setup) as WorkerSetup;

  const commands = setup().tools.map(
    (tool): Tool => ({
      ...tool,
      async call(input, signal) {
        const text = await callAsWorker(setup(), tool.name, input, signal);
        if (endsTurn.has(tool.name)) writeWhole(files.ended, "");
        return [{ type: "text", text }];
      },
    }),
  );
  const withinTurn = (tool: Tool): Tool => ({
    ...tool,
    call(input, signal) {
      if (existsSync(files.ended)) throw new Refusal("Your turn has ended.");
      return tool.call(input, signal);
    },
  });
  return {
    tools: [...(setup().assistant ? [] : await treeTools(setup, folder)), ...commands].map((tool) => withinTurn(tool)),
    listed: () => writeWhole(files.listed, ""),
  };
}

function refuse(): never {
  throw new Refusal("No worker is behind this server, so the call has no assignment. The supervisor gives --worker.");
}

/** The very tools that Pi's workers have, so both kinds act through the same jail. */
async function treeTools(setup: () => WorkerSetup, folder: string): Promise<Tool[]> {
  const { addTreeTools } = await import("../../pi-agent/tree-tools.ts");
  const schemas = new AjvJsonSchemaValidator();
  const tools: Tool[] = [];
  addTreeTools(
    {
      registerTool(tool) {
        const { name, description, parameters } = tool;
        async function call(input: unknown, signal: AbortSignal): ReturnType<Tool["call"]> {
          const { valid, errorMessage } = schemas.getValidator(parameters as object)(input);
          if (!valid) throw new Refusal(`${name}: ${errorMessage}`);
          return (await tool.execute(name, input as never, signal, undefined, undefined as never)).content;
        }
        tools.push({ name, description, parameters: parameters as object, call });
      },
    },
    setup,
    folder,
  );
  return tools;
}
