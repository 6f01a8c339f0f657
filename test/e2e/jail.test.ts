import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, feature } from "../support/scripts.ts";

async function serve(): Promise<string> {
  const server = createServer((_request, response) => response.end("a package"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `localhost:${(server.address() as AddressInfo).port}`;
}

test("a coder is told of a refused host and of a runaway test, and `show` names the host after the landing", {
  tags: "slow",
}, async () => {
  const [listed, unlisted] = [await serve(), await serve()];
  const runaway = ["write", { path: "test/runaway.sh", content: "for i in $(seq 60); do sleep 20 & done; wait\n" }];
  const turns = [
    [bash(`curl -s ${listed} | tr a-z A-Z; curl -fs --noproxy '' ${unlisted}`), feature(1), runaway, done()],
    [bash("rm test/runaway.sh"), done()],
  ];
  const project = await makeProject({
    script: coding(() => ({ calls: turns.shift() ?? [] })),
    profile: { jail: { hosts: [listed], processes: 40 }, checks: { setup: `curl -fs ${listed}` } },
  });
  project.file(1);
  await project.drain();

  expect(project.landed()).toHaveLength(1);
  const told = JSON.stringify(project.asks.filter(({ role }) => role === "coder"));
  expect(told).toMatch(new RegExp(`A PACKAGE.{1,20}The jail refused to connect to ${unlisted}`));
  expect(told).toContain("killed at the limit of 40 processes (jail.processes)");
  expect(await project.pipeline("show", "1")).toContain(`Refused by jail.hosts: ${unlisted}`);
  expect(await project.pipeline("doctor")).toMatch(/✓ hosts: localhost:\d+\n✓ limits: 40 processes for each command/);
});
