import { existsSync, statSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { dirname } from "node:path";
import { hasCode, Mistake, Outage, Refusal } from "../errors.ts";
import type { Caller, Input, Name, Output } from "./commands.ts";

// One call per connection: a line of JSON goes in, and a line of JSON comes back. `watch` keeps sending lines.

export type Request = { command: Name | "watch"; input?: unknown; caller?: Caller };
export type Reply = { output: unknown } | { error: string; exitCode: number };

/** Nobody listens on the socket, so the request was never seen. */
export class NoSupervisor extends Outage {}

const noSupervisor = (): Error => new NoSupervisor("No supervisor is running. Start one with `pipeline up`.");

export function ask<N extends Name>(socket: string, command: N, input: Input<N>, caller?: Caller): Promise<Output<N>> {
  return new Promise((resolve, reject) => {
    refuseStrangersFolder(socket);
    // Trying to connect takes far longer than this.
    if (!existsSync(socket)) throw noSupervisor();
    send(socket, { command, input, caller }, (output) => resolve(output as Output<N>), reject);
  });
}

/** Sends a request. `ended` is called once, with why no more will come. Gives the way to hang up. */
export function send(
  path: string,
  request: Request,
  each: (output: unknown) => void,
  ended: (why: Error) => void,
): () => void {
  refuseStrangersFolder(path);
  const socket = connect(path);
  let why: Error = new Outage("The supervisor went away before it answered.");
  socket.write(`${JSON.stringify(request)}\n`);
  onLines(socket, (line) => {
    const reply = JSON.parse(line) as Reply;
    if ("output" in reply) each(reply.output);
    else why = reply.exitCode === 2 ? new Mistake(reply.error) : new Refusal(reply.error);
  });
  socket.on("error", (error) => {
    if (hasCode(error, "ENOENT", "ECONNREFUSED")) why = noSupervisor();
    if (hasCode(error, "EACCES")) why = new Refusal(`${path} belongs to another user.`);
  });
  socket.on("close", () => ended(why));
  return () => socket.destroy();
}

/** Splits on LF alone: JSON leaves U+2028 as it is. */
export function onLines(socket: Socket, each: (line: string) => void): void {
  let rest = "";
  socket.setEncoding("utf8").on("data", (data: string) => {
    const [first, ...lines] = data.split("\n");
    rest += first;
    for (const line of lines) {
      each(rest);
      rest = line;
    }
  });
}

/** A long state path puts the socket under /tmp, where somebody else could have made its folder first. */
export function refuseStrangersFolder(socket: string): void {
  const owner = statSync(dirname(socket), { throwIfNoEntry: false })?.uid;
  if (owner !== undefined && owner !== process.getuid?.())
    throw new Refusal(`${dirname(socket)} belongs to another user.`);
}

export const listens = (path: string): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect(path).on("error", () => resolve(false));
    socket.on("connect", () => resolve(true)).end();
  });
