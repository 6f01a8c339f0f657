import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** What a scripted model is asked. `item`, `role` and `commit` are those of the latest brief. */
export type Ask = {
  item: string;
  role: string;
  commit: string;
  model: string;
  brief: string;
  /** The latest message, and how many replies have followed it. */
  text: string;
  step: number;
  /** How many briefs for this item the conversation holds. */
  round: number;
  /** What the last tool calls returned. */
  results: string[];
  request: Request;
  key: string;
};

export type Call = [tool: string, input: object];
export type Usage = { input?: number; output?: number; cacheRead?: number; cacheWrite?: number };
/** With a `status`, the reply is an error and `text` is its message. */
export type Reply = { calls?: Call[]; text?: string; usage?: Usage; status?: number; headers?: Record<string, string> };
export type Script = (ask: Ask) => Reply | Promise<Reply>;

type Block = { type: string; text?: string; content?: string | Block[] };
type Request = {
  model: string;
  system?: unknown;
  tools?: { name: string }[];
  messages: { role: string; content: string | Block[] }[];
};

/** A stand-in for a model provider, on loopback. It speaks the Anthropic Messages API, and replies from a script. */
export async function serveModel(script: Script): Promise<{ url: string; close(): void }> {
  let replies = 0;
  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = (await json(incoming)) as Request;
    const reply = await script(askOf(request, String(incoming.headers["x-api-key"] ?? incoming.headers.authorization)));
    if (reply.status) return refuse(response, reply.status, reply.text ?? "scripted error", reply.headers);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const events = streamOf(reply, `${Date.now()}_${++replies}`, request);
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  }
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) => refuse(response, 400, `the script failed: ${String(error)}`));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

function refuse(response: ServerResponse, status: number, message: string, headers = {}): void {
  response.writeHead(status, { ...headers, "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type: "api_error", message } }));
}

const blocksOf = (content: Block["content"] = []): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const textsOf = (content: Block["content"]): string[] =>
  blocksOf(content).flatMap((block) => (block.type === "text" ? [block.text ?? ""] : []));

function askOf(request: Request, key: string): Ask {
  const { messages, model } = request;
  const said = messages.map(({ role, content }) => (role === "user" ? textsOf(content) : []));
  const latest = said.findLastIndex((texts) => texts.length > 0);
  const field = (text: string, name: string): string => text.match(new RegExp(`^${name}: (\\S+)$`, "m"))?.[1] ?? "";
  const briefs = said.flat().filter((text) => field(text, "Item") && field(text, "Role"));
  const brief = briefs.at(-1) ?? "";
  const item = field(brief, "Item");
  return {
    item,
    role: field(brief, "Role"),
    commit: field(brief, "Commit"),
    model,
    brief,
    text: said[latest]?.at(-1) ?? "",
    step: messages.slice(latest).filter(({ role }) => role === "assistant").length,
    round: briefs.filter((text) => field(text, "Item") === item).length,
    results: blocksOf(messages.findLast(({ role }) => role !== "system")?.content).flatMap((block) =>
      block.type === "tool_result" ? [textsOf(block.content).join("")] : [],
    ),
    request,
    key,
  };
}

function streamOf(
  { calls = [], text, usage = {} }: Reply,
  id: string,
  { model, tools: offered = [] }: Request,
): ({ type: string } & Record<string, unknown>)[] {
  const { input = 1000, output = 100, cacheRead = 0, cacheWrite = 0 } = usage;
  const counts = {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
  };
  const textBlock = [
    { type: "text", text: "" },
    { type: "text_delta", text: text || "Noted." },
  ];
  const prose = text || calls.length === 0 ? [textBlock] : [];
  // An MCP client puts the name of the server before that of each tool.
  const known = (tool: string): string => offered.find(({ name }) => name.endsWith(`__${tool}`))?.name ?? tool;
  const tools = calls.map(([name, given], index) => [
    { type: "tool_use", id: `call_${id}_${index}`, name: known(name), input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(given) },
  ]);
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage: counts },
    },
    ...[...prose, ...tools].flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage: counts },
    { type: "message_stop" },
  ];
}
