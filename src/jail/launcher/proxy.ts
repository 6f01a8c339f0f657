import { type LookupOptions, lookup } from "node:dns";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import type { Server } from "node:http";
import { createServer, type LookupFunction } from "node:net";
import { join } from "node:path";
import type * as Patterns from "@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js";
import type * as HttpProxy from "@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js";
import type * as Parent from "@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js";
import type * as Guard from "@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js";
import { LRUCache } from "lru-cache";
import type { Launch } from "../launch.ts";
import { loopback, usersProxy } from "../proxy.ts";
import type { Reporter } from "./reporter.ts";

type Answer = Parameters<Parameters<LookupFunction>[2]>;

/** Serves sandbox-runtime's proxy on a socket in `folder`. Most commands never connect, so it is loaded on demand. */
export async function serveProxy(launch: Launch, folder: string, reporter: Reporter): Promise<string> {
  const socket = join(folder, "proxy");
  let loading: Promise<Server> | undefined;
  const server = createServer({ allowHalfOpen: true }, (client) => {
    client.on("error", () => client.destroy());
    loading ??= loadProxy(launch, reporter);
    void loading.then((proxy) => proxy.emit("connection", client));
  });
  await once(server.listen(socket), "listening");
  return socket;
}

/** The library's main module would need socat and ripgrep, so the proxy's own modules are used. */
async function loadProxy({ library, hosts = [] }: Launch, reporter: Reporter): Promise<Server> {
  const load = <Module>(name: string): Promise<Module> => import(new URL(`sandbox/${name}.js`, library).href);
  const { createHttpProxyServer } = await load<typeof HttpProxy>("http-proxy");
  const { matchesDomainPatternWithPort } = await load<typeof Patterns>("domain-pattern");
  const { canonicalizeHost, isValidHost, resolveParentProxy } = await load<typeof Parent>("parent-proxy");
  const { createResolvedAddressGuard, isResolvedAddressDenied } = await load<typeof Guard>("resolved-address-guard");
  const guard = createResolvedAddressGuard({ allowedDomains: hosts });
  const matching = (host: string, port: number): string[] =>
    hosts.filter((entry) => matchesDomainPatternWithPort(canonicalizeHost(host) ?? host, port, entry));
  // pnpm opens a connection for each package, and a name server may drop so many questions.
  const answers = new LRUCache<string, Promise<Answer>>({ max: 100, ttl: 60_000 });
  function resolve(host: string, port: number, options: LookupOptions): Promise<Answer> {
    // Anybody may own a name under a wildcard, so such a name must not lead to this machine.
    const isNamed = matching(host, port).some((entry) => !entry.startsWith("*"));
    return new Promise((answer) => (isNamed ? lookup : guard.lookupFor(port))(host, options, (...all) => answer(all)));
  }
  return createHttpProxyServer({
    parentProxy: resolveParentProxy(usersProxy(process.env)),
    filter(port, host, _socket, _command, explain) {
      if (isValidHost(host) && matching(host, port).length > 0) return true;
      reporter.refused(host, port);
      explain?.("not in jail.hosts");
      return false;
    },
    lookupFor: (port) => (host, options, done) => {
      const key = JSON.stringify([host, port, options]);
      const answer = answers.get(key) ?? resolve(host, port, options);
      answers.set(key, answer, { noUpdateTTL: true });
      void answer.then(([error, address, family]) => {
        if (error) answers.delete(key);
        if (isResolvedAddressDenied(error)) reporter.refused(host, port);
        else if (error) reporter.unresolved(host, error.code ?? "error");
        done(error, address, family);
      });
    },
  });
}

/** The words that start the relay in the jail. On macOS the jail shares the machine's loopback, so none is forwarded. */
export function relayCommand({ relay = [], hosts = [] }: Launch, socket?: string): string[] {
  const forwards = (process.platform === "linux" ? hosts : []).flatMap((entry) => {
    const [, host, port] = /^(localhost|127(?:\.\d+){3}|\[::1\])(?::(\d+))?$/.exec(entry) ?? [];
    return host ? (port ? [Number(port)] : listeningPorts()).map((each) => ({ host, port: each })) : [];
  });
  return [...relay, JSON.stringify({ socket, forwards, noProxy: loopback.join(",") })];
}

/** The machine's TCP ports that have a server now. In the kernel's tables, state 0A is LISTEN. */
function listeningPorts(): number[] {
  const tables = ["/proc/net/tcp", "/proc/net/tcp6"].filter((file) => existsSync(file));
  const rows = tables.flatMap((file) => [...readFileSync(file, "utf8").matchAll(/^ *\d+: \w+:(\w+) \S+ 0A /gm)]);
  return [...new Set(rows.map(([, port = ""]) => Number.parseInt(port, 16)))];
}
