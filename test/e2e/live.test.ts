import { expect, test } from "vitest";
import { makeProject } from "../support/project.ts";
import { reportsOnce } from "../support/scripts.ts";

test("doctor names the nearest model, and with --live calls a tool through each and says what it cost", async () => {
  const cost = { input: 10, output: 100, long_context: [{ above: 1500, input: 20 }] };
  const models = [{ id: "coder", cost }, { id: "alias" }, { id: "free" }, { id: "mute" }];
  const project = await makeProject({
    profile: { providers: { scripted: { models } }, roles: { coder: ["scripted/codr"], reviewer: ["scripted/free"] } },
    script(ask) {
      if (ask.model === "mute") return {};
      if (ask.model === "claude-sonnet-5-5") return { status: 401, text: "no such token" };
      const usage = { input: ask.step === 0 ? 1000 : 2000 };
      return { ...reportsOnce(ask), usage, model: ask.model === "alias" ? "claude-haiku-4-5-20251001" : undefined };
    },
  });
  const dry = await project.run(["doctor"]);
  expect(dry.stdout).toMatch(/✗ scripted\/codr: .*Did you mean scripted\/coder\?/);
  expect(dry.stdout).toContain("✓ scripted/free: has a key; no price");
  expect(await project.run(["up"])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("scripted/coder?") });
  expect(project.asks).toEqual([]);

  const coder = ["scripted/coder", "scripted/alias", "scripted/mute", "anthropic/claude-sonnet-5-5"];
  project.configure({ roles: { coder } });
  const env = { ...project.env, ANTHROPIC_BASE_URL: project.model.url, ANTHROPIC_AUTH_TOKEN: "made-up-gateway-token" };
  const { stdout, stderr } = await project.run(["doctor", "--live"], { env });
  // The second request of each is the longer, and passes the coder's tier.
  expect(stdout).toContain("✓ scripted/coder: called a tool in 2 turns; $0.0700");
  expect(stdout).toContain("✓ scripted/alias: called a tool in 2 turns; $0.0040");
  expect(stdout).toContain("✓ scripted/free: called a tool in 2 turns; no price");
  expect(stdout).toContain("✗ scripted/mute: It replied, but did not call");
  expect(stdout).toMatch(/✗ anthropic\/claude-sonnet-5-5: 401.*no such token/);
  expect(project.asks.find(({ model }) => model.startsWith("claude")).key).toBe("Bearer made-up-gateway-token");
  expect(stderr).toBe("2 things to mend. Spent $0.0740, and 3 turns with no price.");
});
