// The process that stays outside the jail while one command runs in it. It serves the proxy and holds the limits.
import { constants } from "node:os";
import type { Launch } from "../launch.ts";
import { withoutProxySettings } from "../proxy.ts";
import { runLimited } from "./limits.ts";
import { relayCommand, serveProxy } from "./proxy.ts";
import { openReporter } from "./reporter.ts";
import { inSandboxRuntime } from "./sandbox.ts";

const [stored = "", ...given] = process.argv.slice(2);
const launch = JSON.parse(stored) as Launch;
const command = launch.nodeOptions ? ["env", `NODE_OPTIONS=${launch.nodeOptions}`, ...given] : given;
const reporter = openReporter(launch.refusedLog);

// This process is outside the jail, so it must read nothing from the tree or the scratch home, nor put files there.
const own = reporter.scratchFolder("/tmp/pipeline-jail-");

// The jail ends with this process, and this process with its parent.
const parent = process.ppid;
setInterval(() => process.ppid === parent || process.exit(1), 100);
for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

if (launch.filesystem) {
  const { words, end } = await inSandboxRuntime(launch, command, own, reporter);
  const status = await runLimited(words, process.env, launch, own, reporter);
  await end();
  process.exit(status);
} else if (launch.bubblewrap && launch.hosts) {
  const socket = await serveProxy(launch, own, reporter);
  const words = [...launch.bubblewrap, "--ro-bind", socket, socket, "--", ...relayCommand(launch, socket), ...command];
  process.exit(await runLimited(words, withoutProxySettings(process.env), launch, own, reporter));
} else {
  const words = [...(launch.bubblewrap ? [...launch.bubblewrap, "--"] : []), ...command];
  process.exit(await runLimited(words, process.env, launch, own, reporter));
}
