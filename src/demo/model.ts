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
export type Reply = {
  calls?: Call[];
  text?: string;
  usage?: Usage;
  /** The model that replies, if it is not the one that was asked for. */
  model?: string;
  /** With a `status`, the reply is an error: `body` as it stands, or else one whose message is `text`. */
  status?: number;
  headers?: Record<string, string>;
  body?: string;
  /** The stream stops in its first block, and is still billed. "error" ends it with an event: `body`, or an overload. */
  breaks?: "cut" | "error";
};
/** The tokens charged so far, by model. */
export type Bill = Record<string, Required<Usage>>;
export type Script = (ask: Ask) => Reply | Promise<Reply>;

type Block = { type: string; text?: string; content?: string | Block[] };
type Request = {
  model: string;
  system?: unknown;
  tools?: { name: string }[];
  messages: { role: string; content: string | Block[] }[];
};

/** A stand-in for a model provider, on loopback. It speaks the Anthropic Messages API, and replies from a script. */
export async function serveModel(script: Script): Promise<{ url: string; bill(): Bill; close(): void }> {
  let replies = 0;
  const bill: Bill = {};
  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = (await json(incoming)) as Request;
    const reply = await script(askOf(request, String(incoming.headers["x-api-key"] ?? incoming.headers.authorization)));
    if (reply.status)
      return refuse(response, reply.status, reply.body ?? errorBody(reply.text ?? "scripted error"), reply.headers);

    const { input = 1000, output = 100, cacheRead = 0, cacheWrite = 0 } = reply.usage ?? {};
    const usage = { input, output, cacheRead, cacheWrite };
    const total = { ...usage };
    for (const kind of Object.keys(total) as (keyof Usage)[]) total[kind] += bill[request.model]?.[kind] ?? 0;
    bill[request.model] = total;

    const events = streamOf(reply, usage, `${Date.now()}_${++replies}`, request)
      .slice(0, reply.breaks ? 3 : undefined)
      .map((event) => [event.type, JSON.stringify(event)]);
    if (reply.breaks === "error") events.push(["error", reply.body ?? errorBody("Overloaded", "overloaded_error")]);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(([type, data]) => `event: ${type}\ndata: ${data}\n\n`).join(""));
  }
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error: unknown) =>
      refuse(response, 400, errorBody(`the script failed: ${String(error)}`)),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bill: () => ({ ...bill }),
    close: () => server.close().closeAllConnections(),
  };
}

const errorBody = (message: string, type = "api_error"): string =>
  JSON.stringify({ type: "error", error: { type, message } });

function refuse(response: ServerResponse, status: number, body: string, headers = {}): void {
  response.writeHead(status, { ...headers, "content-type": "application/json" });
  response.end(body);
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
  { calls = [], text, model }: Reply,
  { input, output, cacheRead, cacheWrite }: Required<Usage>,
  id: string,
  { model: asked, tools: offered = [] }: Request,
): ({ type: string } & Record<string, unknown>)[] {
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
      message: {
        id: `msg_${id}`,
        type: "message",
        role: "assistant",
        model: model ?? asked,
        content: [],
        usage: counts,
      },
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
