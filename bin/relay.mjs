// Runs inside a jail that has a list of hosts: points programs at the proxy, then runs the command.
// It is the only file of this package that the jail shows, so it imports nothing but Node.
import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { constants } from "node:os";

// A test that ends every `node` must not end this.
process.title = "pipeline-relay";
const [settings, program, ...args] = process.argv.slice(2);
const { socket, forwards, noProxy } = JSON.parse(settings);

// With bubblewrap the proxy is a Unix socket, which needs a port. sandbox-runtime has made a port already.
const dial = () => (socket ? connect({ path: socket, allowHalfOpen: true }) : dialPort());
const dialPort = () => connect({ host: proxy.hostname, port: proxy.port, allowHalfOpen: true });
const ownPort = socket && (await listen("127.0.0.1", 0, (client) => join(client, dial())));
const proxy = new URL(socket ? `http://127.0.0.1:${ownPort}` : process.env.http_proxy);

// Programs use no proxy for loopback, so each listed port of the machine is opened on the jail's own loopback.
for (const { host, port } of forwards) {
  for (const address of new Set(["127.0.0.1", "::1", ...(host.startsWith("127.") ? [host] : [])]))
    await listen(address, port, (client) => tunnel(client, `${host}:${port}`));
}

const child = spawn(program, args, { stdio: "inherit", env: { ...process.env, ...proxyVariables() } });
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));

/** Gives the port, or nothing if it cannot be had: a machine may lack IPv6, and a port below 1024 is privileged. */
function listen(host, port, serve) {
  return new Promise((resolve) => {
    const server = createServer({ allowHalfOpen: true }, serve).on("error", () => resolve(undefined));
    server.listen(port, host, () => resolve(server.address().port));
  });
}

function join(client, upstream) {
  client.on("error", () => upstream.destroy()).pipe(upstream);
  upstream.on("error", () => client.destroy()).pipe(client);
}

function tunnel(client, target) {
  const upstream = dial().on("error", () => client.destroy());
  client.on("error", () => upstream.destroy());
  const login = `${decodeURIComponent(proxy.username)}:${decodeURIComponent(proxy.password)}`;
  const authorization = proxy.username ? `Proxy-Authorization: Basic ${btoa(login)}\r\n` : "";
  upstream.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n${authorization}\r\n`);
  let answer = Buffer.alloc(0);
  const refuse = () => [client, upstream].map((each) => each.destroy());
  upstream.on("end", refuse).on("data", function read(data) {
    answer = Buffer.concat([answer, data]);
    const end = answer.indexOf("\r\n\r\n");
    if (end < 0) return;
    upstream.off("data", read).off("end", refuse);
    if (!/^HTTP\/1\.\d 200/.test(answer.toString("latin1", 0, end))) return void refuse();
    // A database may greet its client at once, in the same packet.
    client.write(answer.subarray(end + 4));
    join(client, upstream);
  });
}

/** The tools' own variables are set too, since they beat a proxy that is named in the user's settings files. */
function proxyVariables() {
  const url = proxy.href.replace(/\/$/, "");
  const each = (names, value) => names.split(" ").map((name) => [name, value]);
  const java = [
    ...["http", "https"].map((scheme) => `-D${scheme}.proxyHost=${proxy.hostname} -D${scheme}.proxyPort=${proxy.port}`),
    "-Daether.connector.http.useSystemProperties=true",
  ];
  return Object.fromEntries([
    ...each("http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY", url),
    ...each("npm_config_proxy npm_config_https_proxy YARN_HTTP_PROXY YARN_HTTPS_PROXY PIP_PROXY CARGO_HTTP_PROXY", url),
    ...each("no_proxy NO_PROXY npm_config_noproxy", noProxy),
    ["NODE_USE_ENV_PROXY", "1"],
    // sandbox-runtime sets up Java itself.
    ...(socket ? [["JAVA_TOOL_OPTIONS", [process.env.JAVA_TOOL_OPTIONS ?? "", ...java].join(" ")]] : []),
  ]);
}
