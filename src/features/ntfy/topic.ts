import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { messageOf, Outage, Refusal } from "../../errors.ts";
import { readText } from "../../files.ts";
import { pathIn } from "../../profile/load.ts";
import type { Profile } from "../../profile/schema.ts";

/** A topic of an ntfy server. On a public server its name is the only secret, so no error quotes it. */
export type Topic = { server: string; name: string; headers: { Authorization?: string } };

/** A line of a topic's stream. */
export type Received = { event?: string; id?: string; message?: string };

const patience = 30_000;

export function topicOf(profile: Profile, url: string): Topic {
  const [, server = "", name = ""] = /^(.+)\/([^/]+)\/?$/.exec(url) ?? [];
  const { ntfy_token_file } = profile.notify;
  if (!ntfy_token_file) return { server, name, headers: {} };
  const file = pathIn(profile, ntfy_token_file);
  const token = existsSync(file) ? readText(file).trim() : "";
  if (!/^[!-~]+$/.test(token))
    throw new Refusal(`notify.ntfy_token_file: ${file} is missing, or does not hold the token alone`);
  return { server, name, headers: { Authorization: `Bearer ${token}` } };
}

export async function publish(topic: Topic, message: object, signal?: AbortSignal): Promise<void> {
  const body = JSON.stringify({ topic: topic.name, ...message });
  await (await accepted(topic, "", { method: "POST", body, signal: limited(signal) })).body?.cancel();
}

/** Whether it can be read with no token. */
export async function isOpen(topic: Topic, signal?: AbortSignal): Promise<boolean> {
  const response = await request({ ...topic, headers: {} }, `${topic.name}/auth`, { signal: limited(signal) });
  if (!response.ok && !isDenied(response)) throw await errorOf(topic, response);
  await response.body?.cancel();
  return response.ok;
}

export async function proveReadable(topic: Topic): Promise<void> {
  await (await accepted(topic, `${topic.name}/auth`, { signal: limited() })).body?.cancel();
}

/** Gives the messages that the server still has after the one with the id `since`, and then each new one. */
export async function subscribe(topic: Topic, since: string, signal: AbortSignal): Promise<AsyncIterable<Received>> {
  const { body, headers } = await accepted(topic, `${topic.name}/json?since=${encodeURIComponent(since)}`, { signal });
  if (!headers.get("content-type")?.includes("json")) {
    await body?.cancel();
    throw new Refusal(`${topic.server} answers with a page that is not ntfy's. Check notify.ntfy, and any proxy.`);
  }
  return (async function* () {
    for await (const line of createInterface(Readable.from(body ?? []))) yield Object(JSON.parse(line)) as Received;
  })();
}

const limited = (signal?: AbortSignal): AbortSignal =>
  AbortSignal.any([AbortSignal.timeout(patience), ...(signal ? [signal] : [])]);

const isDenied = ({ status }: Response): boolean => status === 401 || status === 403;

async function accepted(topic: Topic, path: string, options: RequestInit): Promise<Response> {
  const response = await request(topic, path, options);
  if (!response.ok) throw await errorOf(topic, response);
  return response;
}

async function request({ server, headers }: Topic, path: string, options: RequestInit): Promise<Response> {
  try {
    return await fetch(`${server}/${path}`, { ...options, headers, redirect: "manual" });
  } catch (error) {
    throw new Outage(`${server} cannot be reached: ${messageOf((error as Error).cause ?? error)}`);
  }
}

async function errorOf({ server }: Topic, response: Response): Promise<Refusal> {
  const { error = response.statusText } = Object(await response.json().catch(() => ({}))) as { error?: string };
  const said = `${server} answered ${response.status}: ${error}.`;
  if (response.status === 429 || response.status >= 500) return new Outage(said);
  const advice = "Set notify.ntfy_token_file to a token that may read and write the topic.";
  return new Refusal(`${said} ${isDenied(response) ? advice : "Check notify.ntfy."}`);
}
