import { InvalidArgumentError } from "commander";
import { clientFor } from "../src/api/client.ts";
import { print } from "../src/cli/print.ts";
import type { Commands } from "../src/cli/program.ts";

export const webCommands: Commands = (program, { paths, view }) => {
  program
    .command("web")
    .description("watch and steer from a page on 127.0.0.1; prints its address")
    .option("--port <n>", "the port (default: a free one)", aPort)
    .action(async ({ port = 0 }: { port?: number }) => {
      const client = clientFor(paths());
      // A wrong profile is reported here, and not on the page.
      await client.call("status", {});
      const up = async (): Promise<unknown> => (await import("../supervisor/lifetime.ts")).up(paths());
      print(await (await import("../src/web/server.ts")).servePage(client, view, port, up));
    });
};

function aPort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected a port, from 0 to 65535.");
  return Number(text);
}
