import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Client } from "../api/client.ts";
import type { Name } from "../api/commands.ts";
import type { Status } from "../api/shapes.ts";
import { hasCode, Mistake, messageOf, Refusal } from "../errors.ts";
import { packageFile } from "../paths.ts";
import type { View } from "../views/model.ts";
import { withAnswers } from "../views/view.ts";
import { streamStatus } from "./events.ts";
import { admit, guardHeaders, jsonOf, Rejection } from "./guards.ts";
import { type Screen, screenOf } from "./screen.ts";

const json = "application/json";

/** The commands that have a route, besides those of the actions. */
const alwaysRouted: Name[] = [
  "status",
  "activity",
  "show",
  "evidence",
  "log",
  "spend",
  "answer",
  "approve",
  "attachment",
];

/** Serves the page on loopback until the process ends. Gives its address, with the token. `up` starts a supervisor. */
export async function servePage(client: Client, view: View, port: number, up: () => Promise<unknown>): Promise<string> {
  const token = randomBytes(32).toString("base64url");
  const files = new Map([
    ["/", { type: "text/html", text: shell(token) }],
    ["/page.js", { type: "text/javascript", text: readFileSync(packageFile("dist/page.js"), "utf8") }],
    ["/page.css", { type: "text/css", text: readFileSync(packageFile("dist/page.css"), "utf8") }],
  ]);
  const routed = [...alwaysRouted, ...view.actionTypes.map(({ command }) => command)];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = admit(request, token);
    const file = files.get(path);
    const command = routed.find((name) => path === `/commands/${name}`);
    if (request.method === "GET" && file) return reply(response, 200, file.type, file.text);
    const query = new URLSearchParams(request.url?.split("?")[1]);
    const screen = (status: Status): Promise<Screen> =>
      withAnswers({ status, actionTypes: view.actionTypes }, client.call, (source) =>
        screenOf(view, source, {
          tab: query.get("tab") ?? "",
          row: query.get("row") ?? "",
          filter: query.get("filter") ?? "",
        }),
      );
    if (request.method === "GET" && (path === "/view" || path === "/events")) {
      response.writeHead(200, { ...guardHeaders, "content-type": "text/event-stream" });
      return streamStatus(client, response, path === "/view" ? screen : (status) => ({ status }));
    }
    if (request.method === "POST" && path === "/up") {
      await up();
      return reply(response, 200, json, JSON.stringify({ outcome: "started" }));
    }
    if (request.method !== "POST" || !command) throw new Rejection(404, `There is no route ${request.method} ${path}.`);
    reply(response, 200, json, JSON.stringify(await client.call(command, (await jsonOf(request)) as never)));
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) =>
      reply(response, codeOf(error), json, JSON.stringify({ error: messageOf(error) })),
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw hasCode(error, "EADDRINUSE") ? new Refusal(`Port ${port} is in use. Choose another with --port.`) : error;
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`;
}

function reply(response: ServerResponse, code: number, type: string, text: string): void {
  response.writeHead(code, { ...guardHeaders, "content-type": `${type}; charset=utf-8` }).end(text);
}

const codeOf = (error: unknown): number =>
  error instanceof Rejection ? error.code : error instanceof Mistake ? 400 : error instanceof Refusal ? 409 : 500;

/** The only markup there is. The script builds the rest from text nodes. */
const shell = (token: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pipeline</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/page.css?token=${token}">
<script type="module" src="/page.js?token=${token}"></script>
<body><noscript>This page needs JavaScript.</noscript></body>
</html>
`;
