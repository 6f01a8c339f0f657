import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeMixedProject, offline } from "../support/claude.ts";
import { expectOnlyAppended } from "../support/history.ts";
import { key, writeFiles } from "../support/project.ts";
import { bash, done, feature, honest, reportsOnce } from "../support/scripts.ts";

const facts = (project, kind) =>
  project.events("worker.logged").flatMap((event) => event.facts.filter((fact) => fact.kind === kind));
const spent = (project) => facts(project, "usage").reduce((sum, { usage }) => sum + usage.usd, 0);
const nudges = (project) => project.events("assignment.nudged").map(({ nudge }) => nudge);
const never = new Promise(() => {});

offline(import.meta.filename, () => {
  test.for([
    ["Pi", "scripted/coder", "claude-code/reviewer"],
    ["Claude Code", "claude-code/coder", "scripted/reviewer"],
  ])("%s keeps the contract of an agent, and the other kind reviews its work", async ([, coder, reviewer]) => {
    const held = Promise.withResolvers();
    const replies = [
      () => ({ status: 500, text: "overloaded" }),
      () => ({ text: "I stop here." }),
      () => held.promise,
      () => never,
      () => ({ calls: [feature(1)], usage: { output: 10_000 } }),
      () => ({ calls: [done(), bash("touch late")] }),
    ];
    const project = await makeMixedProject({
      script: (ask) => (ask.role === "coder" ? replies.shift()() : honest(ask)),
      profile: {
        roles: { coder: [coder], reviewer: [reviewer] },
        budget: { daily_usd: 1 },
        watchdog: { backoff: "10ms" },
      },
    });
    const { asks, paths } = project;
    const secret = join(project.home, "secret.txt");
    writeFiles(project.home, { "secret.txt": "a private note" });
    project.file(1, `# Issue 1\n\nSee @${secret} and "ünïcode".\n`);
    await project.pipeline("up");

    // An error is retried, and an idle worker is reminded.
    await expect.poll(() => asks.length).toBe(3);
    expect(nudges(project)).toEqual(["retry", "remind"]);
    expect(asks[0].brief).toContain('and "ünïcode".');
    expect(asks[0].key).toContain(key);
    expect(asks[0].request.tools.map(({ name }) => name.replace("mcp__pipeline__", "")).toSorted()).toEqual([
      "ask",
      "bash",
      "done",
      "edit",
      "read",
      "report",
      "verdict",
      "write",
    ]);

    // A message in the middle of a turn arrives once, as text. The tools reach no key, journal or log.
    const [{ name }] = (await project.status()).workers;
    await project.pipeline("tell", name, "!echo mind\n/the gap");
    await expect.poll(() => facts(project, "taken")).toHaveLength(1);
    const log = join(paths.worker(name), "session.jsonl");
    held.resolve({
      calls: [
        bash(
          `env; cat ${paths.journal} ${log}; ls ${paths.worker(name)}; cat src/greet.sh; printf '\\033[1;32m✓\\033[0m passed'`,
        ),
        ["read", { path: log }],
      ],
    });
    await expect.poll(() => asks.length).toBe(4);
    const seen = JSON.stringify(asks[3].request.messages);
    expect(seen.split(String.raw`!echo mind\n/the gap`)).toHaveLength(2);
    expect(seen).toContain("echo hello");
    expect(seen).toContain("✓ passed");
    for (const hidden of [key, "a private note", "worker.logged", "desk.json", "cacheRead"])
      expect(seen).not.toContain(hidden);
    await expect.poll(() => facts(project, "delivered")).toHaveLength(4);

    // A killed agent resumes its conversation. Its next reply passes the cap, so no call follows it.
    const pane = project.tmux("list-panes", "-a", "-F", "#{window_name} #{pane_pid}").match(`${name} (\\d+)`);
    process.kill(Number(pane[1]), "SIGKILL");
    await expect.poll(() => project.events("assignment.parked")).toHaveLength(1);
    expect(asks).toHaveLength(5);
    expect(JSON.stringify(asks[4].request.messages)).toContain("I stop here.");
    expect(facts(project, "barred")).toHaveLength(1);
    expect(spent(project)).toBeCloseTo(1.05);

    // A new supervisor counts nothing twice. `done` ends the turn, with no further tool or model call.
    await project.pipeline("down");
    project.configure({ budget: { daily_usd: 5 } });
    await project.drain();
    expect(project.landed()).toHaveLength(1);
    expect(project.git("-C", project.remote, "ls-tree", "--name-only", "integration")).not.toContain("late");
    expect(asks.slice(5).map(({ model }) => model)).toEqual(["coder", "reviewer"]);
    expect(spent(project)).toBeCloseTo(1.09);
    expect(await project.pipeline("transcript", "1")).toMatch(
      /brief to coder-1[^]*says\n {2}I stop here\.[^]*calls bash\n {2}env;[^]*result of bash[^]*echo hello[^]*verdict: READY/,
    );
    expect(facts(project, "typed")).toEqual([]);
  });

  test("Claude Code on a gateway passes doctor --live, has its alias priced, reads long results back, and starts each issue afresh", async () => {
    const replies = [
      () => ({ calls: [bash("seq -f %060g 5000")] }),
      ({ results }) => ({ calls: [["read", { path: results[0].match(/Full output: (.*)\]/)[1] }]] }),
    ];
    const project = await makeMixedProject({
      script: (ask) => (ask.role ? ((ask.role === "coder" && replies.shift()) || honest)(ask) : reportsOnce(ask)),
      profile: { roles: { coder: ["claude-code/sonnet"] } },
    });
    project.configure({ providers: {} });
    Object.assign(project.env, { ANTHROPIC_BASE_URL: project.model.url, ANTHROPIC_AUTH_TOKEN: key });
    expect(await project.pipeline("doctor", "--live")).toMatch(
      /claude-code\/sonnet: called a tool in 2 turns; \$0.00[1-9]/,
    );
    project.file(1);
    project.file(2);
    await project.drain();

    expect(project.landed()).toHaveLength(2);
    const coding = project.asks.filter(({ role }) => role === "coder");
    const [first, next] = [coding[0], coding.pop()].map(({ request }) => JSON.stringify(request).length);
    expect(next / first).toBeCloseTo(1, 0.7);
    expect(project.events("assignment.opened").filter(({ job }) => job.worker === "coder-1")).toHaveLength(2);
    expect(facts(project, "typed")).toEqual([]);
    expect(coding[0].key).toBe(`Bearer ${key}`);
    for (const { results } of coding.slice(1)) expect(results[0].length).toBeGreaterThan(50_000);
    expect(coding[2].results[0]).toMatch(/^0{59}1\n/);
    expectOnlyAppended(coding);
    expect(facts(project, "usage").filter(({ usage }) => usage.unpriced > 0)).toEqual([]);
  });

  test("a login is used as it stands, and its usage limit hands the work to Pi until the reset", async () => {
    const reset = Math.floor(Date.now() / 1000) + 3 * 3600;
    const headers = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-reset": String(reset),
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
    };
    const project = await makeMixedProject({
      claude: {},
      script: (ask) => (ask.model === "coder" ? { status: 429, headers } : honest(ask)),
      profile: { roles: { coder: ["claude-code/coder", "scripted/spare"] } },
    });
    const login = { accessToken: "made-up-login-0123456789", expiresAt: Date.now() + 86_400_000 };
    const own = {
      ".claude/.credentials.json": JSON.stringify({
        claudeAiOauth: { ...login, scopes: ["user:inference"], subscriptionType: "max" },
      }),
      ".claude/settings.json": '{"model":"mine"}',
      ".claude.json": "{}",
    };
    writeFiles(project.home, own);
    project.file(1);
    await project.drain();

    expect(project.landed()).toHaveLength(1);
    expect(project.asks.map(({ model }) => model)).toEqual(["coder", "spare", "reviewer"]);
    expect(project.asks[0].key).toBe(`Bearer ${login.accessToken}`);
    expect(project.events("assignment.handed-over")).toMatchObject([{ restsUntil: reset * 1000 }]);
    for (const [file, content] of Object.entries(own))
      expect(readFileSync(join(project.home, file), "utf8")).toBe(content);
  });
});
