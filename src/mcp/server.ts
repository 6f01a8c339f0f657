import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { messageOf, Refusal } from "../errors.ts";

export type Tool = {
  name: string;
  description: string;
  parameters: object;
  call(input: unknown, signal: AbortSignal): Promise<CallToolResult["content"]>;
};

/** What one role is served. `listed` is told when a client has the list. */
export type Toolset = { tools: Tool[]; listed?(): void };

/** Our tools bound their own results. Without this, Claude Code puts a file's name in place of the longest. */
const shownWhole = { "anthropic/maxResultSizeChars": 100_000 };

/** Serves tools on standard input and output. A call that fails is an answer to the model, not an end of the server. */
export async function serve({ tools, listed }: Toolset, version: string): Promise<void> {
  // The SDK's higher level wants zod schemas, and the tools come with JSON Schema.
  const server = new Server({ name: "pipeline", version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => {
    listed?.();
    return {
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: parameters,
        _meta: shownWhole,
      })),
    };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    try {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw new Refusal(`There is no tool called ${params.name}.`);
      return { content: await tool.call(params.arguments ?? {}, signal) };
    } catch (error) {
      return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
    }
  });
  // Closing aborts every call, which ends the commands that they started.
  const close = (): void => void server.close();
  process.stdin.on("end", close);
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) process.once(signal, close);
  await server.connect(new StdioServerTransport());
}
