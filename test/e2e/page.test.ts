import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { browserTest, openPage, startWeb } from "../support/page.ts";
import { makeProject } from "../support/project.ts";
import { bash, coding, done, feature } from "../support/scripts.ts";
import { makeServedProject, soon } from "../support/tui.tsx";

const hostile = '<img src=x onerror="document.title=1"><script>document.title=1</script>';

/** The page of a project, and ways to use it by what a screen reader would say. */
async function browse(project) {
  const { url, child } = await startWeb(project);
  const page = await openPage(url);
  const dialog = page.getByRole("dialog");
  return {
    page,
    dialog,
    child,
    go: (name) => page.getByRole("navigation").getByRole("link", { name }).click(),
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
    shows: (text, within = page) => within.getByText(text).first().waitFor(),
  };
}

browserTest(
  "a person answers, tells, approves and lands from the page, and lands only the commit that was shown",
  { tags: "slow" },
  async () => {
    const steps = [
      { name: "code", kind: "agent" },
      ...["checks", "review", "manual", "land", "close"].map((kind) => ({ name: kind, kind })),
    ];
    const script = coding(({ text, brief, step }) => {
      if (step > 0) return { text: "Noted." };
      if (text.includes("Once more")) return { calls: [bash("echo '# again' >> src/f1.sh"), done("Again.")] };
      if (text === brief)
        return { calls: [["ask", { question: `Which format? ${hostile}`, options: ["CSV", "JSON"] }]] };
      if (text.includes("JSON")) return { calls: [["ask", { question: "What name?" }]] };
      return {
        calls: [
          feature(1),
          bash("echo '# <b>bold</b>' >> src/f1.sh"),
          ["done", { summary: hostile, residue: "The export has no header yet." }],
        ],
      };
    });
    const targets = [
      { name: "site", run: "false" },
      { name: "upload", on: "release", public: true, run: "true" },
    ];
    const project = await makeProject({ script, profile: { steps, targets, run: { auto_land: false } } });
    project.file(1, `---\ntitle: '${hostile}'\n---\n${hostile}\n`);
    await project.pipeline("up");
    const { page, dialog, go, press, shows } = await browse(project);
    await shows(hostile, page.getByRole("heading", { level: 2 }));

    await go("Queue");
    await press("JSON");
    await shows("What name?");
    await press("Write an answer");
    await page.keyboard.type("Call it ");
    project.file(2, "---\nafter: [1]\n---\n# Later\n");
    await project.call("pause");
    await shows("paused", page.locator("header"));
    await project.call("resume");
    await page.keyboard.type("export");
    await press("Answer", dialog);
    await shows("answered: Call it export", page.getByRole("status"));
    await project.call("stop", { item: "2" });

    await press("Approve");
    await shows("+# <b>bold</b>", dialog);
    await press("Approve", dialog);
    await press("Land");
    await shows("READY", dialog);
    await shows("Proof:", dialog);
    await shows("The export has no header yet.", dialog);
    const seen = (await project.call("evidence", { item: "1" })).change.head;
    await shows(seen.slice(0, 10), dialog);
    expect(await page.locator("body img, body script, body b").count()).toBe(0);

    await project.call("send-back", { item: "1", note: "Once more." });
    await expect.poll(() => project.call("approve", { item: "1" })).toBeTruthy();
    await expect.poll(() => project.item(1)).toMatchObject({ step: "land", status: "asking" });
    await press("Land", dialog);
    await shows("has changed since you looked", dialog.getByRole("alert"));
    expect(project.landed()).toEqual([]);
    await page.keyboard.press("Escape");

    await go("Workers");
    await press("Tell coder-1");
    await dialog.getByLabel("Message").fill("Mind the tabs.");
    await press("Send", dialog);
    await shows("coder-1 has handed in its work on #1", dialog.getByRole("alert"));
    expect(await dialog.getByLabel("Message").inputValue()).toBe("Mind the tabs.");
    await press("Cancel", dialog);

    await go("Items");
    await page.getByRole("link", { name: /^#1 / }).click();
    await press("Check logs");
    await shows("tests: green", dialog);
    await press("Close", dialog);
    await press("Land");
    await shows("+# again", dialog);
    await press("Land", dialog);
    await shows("#1 landed on integration", page.getByRole("status"));
    expect(project.landed()).toHaveLength(1);

    await go("Builds");
    await shows("exited with status 1");
    await project.call("release", { name: "1.0" });
    await press("Publish");
    await shows(/A yes runs: upload[^]*Failed after the push of this commit: site/, dialog);
    await press("Approve", dialog);
    await shows("answered: publish", page.getByRole("status"));

    await go("Spend");
    await shows("scripted/reviewer");
    await go("Journal");
    await shows(/landed/, page.getByRole("main"));
    expect(await page.title()).toContain("shop");
  },
);

browserTest(
  "the page works with no supervisor, follows one across restarts, and keeps focus as rows move",
  {
    tags: "slow",
  },
  async () => {
    const project = await makeProject({
      profile: { schedule: [{ name: "new-year", cron: "0 0 1 1 *", run: "true" }] },
    });
    for (const id of [1, 2, 3]) project.file(id, `---\nmilestone: v${id}\n---\n# Issue ${id}\n`);
    const { page, dialog, child, go, press, shows } = await browse(project);
    const header = page.getByRole("banner");
    await shows("No supervisor is running", page.getByRole("alert"));
    await press("Pause");
    await shows("paused", header);

    await press("Start the supervisor");
    await page.getByRole("alert").getByText("No supervisor").waitFor({ state: "detached" });
    const rows = page.getByRole("link", { name: /Issue \d/ });
    await rows.last().focus();
    await project.call("stop", { item: "3" });
    await expect.poll(() => rows.first().textContent()).toContain("Issue 3");
    expect(await page.locator(":focus").textContent()).toContain("Issue 3");

    await go("Milestones");
    await press("Put first", page.getByRole("article").filter({ hasText: "v2" }));
    await shows("goes first", page.getByRole("main"));
    await press("Pause it", page.getByRole("article").filter({ hasText: "v1" }));
    await shows("paused", page.getByRole("main"));
    await go("Schedules");
    await shows("never run");

    await press("File a bug");
    await dialog.getByLabel("Title").fill("The total is wrong");
    await dialog.getByLabel("What you saw").fill("It says 3.");
    await dialog.getByLabel("What you expected").fill("It says 4.");
    expect(await dialog.getByLabel("Milestone").getAttribute("placeholder")).toBe("v2");
    await dialog.getByLabel("Milestone").fill("V1");
    const upload = (buffer) =>
      dialog.getByLabel("Screenshot").setInputFiles({ name: "a.png", mimeType: "image/png", buffer });
    await upload(Buffer.from("no picture"));
    await press("File it", dialog);
    await shows("PNG", dialog.getByRole("alert"));
    const picture = await page.screenshot();
    await upload(picture);
    await press("File it", dialog);
    await shows("#4", page.getByRole("status"));
    expect(await project.call("show", { item: "4" })).toMatchObject({
      title: "The total is wrong",
      milestone: "v1",
      body: expect.stringMatching(/It says 3.*It says 4/s),
    });
    const saved = readdirSync(project.scratch, { recursive: true }).find((name) => name.endsWith(".png"));
    expect(readFileSync(join(project.scratch, saved)).equals(picture)).toBe(true);

    await project.pipeline("down");
    await shows("down", header);
    await project.pipeline("up");
    await press("Resume");
    await shows("running", header);
    await expect.poll(project.landed).toEqual(["Issue 2 (#2)"]);

    await page.setViewportSize({ width: 360, height: 700 });
    for (const link of await page.getByRole("navigation").getByRole("link").all()) {
      await link.click();
      await shows(await link.textContent(), page.getByRole("heading", { level: 1 }));
      expect(await page.evaluate("document.documentElement.scrollWidth"), await link.textContent()).toBe(360);
    }
    child.kill();
    await shows("`pipeline web` does not answer", page.getByRole("alert"));
  },
);

browserTest("a slip of the hand sends nothing unmeant, and loses nothing", { tags: "slow" }, async () => {
  const project = await makeServedProject(["Apples", "Pears", "Plums", "Figs"]);
  const { ask, append, state } = project;
  ask("1", "How many **retries**?", ["one", "two", "five"]);
  ask("2", "How many **retries**?", ["one", "two", "five"]);
  for (const item of ["3", "4"]) {
    project.assign(item);
    append({ type: "item.stopped", item, reason: "It gave up" });
  }
  const { page, dialog, go, press, shows } = await browse(project);
  const card = (title) => page.getByRole("article").filter({ hasText: title });
  await go("Queue");
  await card("Apples").locator("strong", { hasText: "retries" }).waitFor();

  const { x, y } = await card("Apples").getByRole("button", { name: "two" }).boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await card("Apples").waitFor({ state: "detached" });
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await press("Write an answer");
  await page.keyboard.type("3");
  await page.keyboard.press("Escape");
  await page.reload();
  await press("Write an answer");
  await press("Answer", dialog);
  await shows("answered: 3", page.getByRole("status"));
  expect(state().items).toMatchObject({ 1: { answers: [{ answer: "two" }] }, 2: { answers: [{ answer: "3" }] } });

  await press("Send back", card("Plums"));
  await dialog.getByRole("textbox").fill("Try the other way.");
  await press("Send back", dialog);
  await soon(() => state().items[3]).toMatchObject({ status: "running", note: { text: "Try the other way." } });
  await card("Plums").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Abandon" }).dblclick();
  await shows("Abandon #4?", dialog);
  expect(state().items[4].status).toBe("stopped");
  await press("Abandon", dialog);
  await shows("#4 is abandoned");

  await page.getByRole("button", { name: "Pause" }).dblclick({ delay: 100 });
  await go("Spend");
  await press("Set today's cap");
  await dialog.getByRole("spinbutton").fill("0");
  await press("Set the cap", dialog);
  await shows("so no model is called until tomorrow; still paused");
  expect(state()).toMatchObject({ paused: true, raisedCap: { usd: 0 } });
});

browserTest(
  "the page reads well: Markdown, a huge diff, the train, a phone and many tabs",
  { tags: "slow" },
  async () => {
    const project = await makeServedProject(["Apples", "Pears"]);
    const { append, call, git } = project;
    const base = git("rev-parse", "HEAD");
    project.commit({
      "a.lock": "locked\n".repeat(9).concat("x".repeat(900_000)),
      "b.txt": "small\n",
      "c.lock": "y".repeat(900_000),
    });
    const change = {
      head: project.offer("1"),
      patch: "p",
      files: ["a.lock", "b.txt", "c.lock", "fruit.txt"],
      added: 13,
      removed: 0,
    };
    project.effect({ kind: "collect", item: "1" }, { tree: { base, work: change.head, change } });
    project.change("2", "sweet\n");
    const branches = { base: "integration", default: "main", baseSha: base, defaultSha: base, behind: 0, merge: "" };
    append(
      { type: "item.moved", item: "2", step: "land" },
      { type: "gate.joined", item: "2", atOnce: true },
      { type: "branches.seen", branches: { ...branches, ahead: 3 } },
    );
    const { page, dialog, press, shows } = await browse(project);
    await shows("3 ahead of main", page.getByRole("banner"));
    await shows(/Train: .*#2/);
    const screenshot = (await page.screenshot()).toString("base64");
    const seen = [
      "- [x] one `<i>` &amp; two\n- [ ] three",
      "| fruit | price |\n| - | - |\n| fig | 2 |",
      "```js\nconst total = a < b;\n```",
      "[the manual](https://shop.example/manual) [run](javascript:alert(1)) ![far](https://shop.example/a.png)",
      hostile,
    ].join("\n\n");
    await call("bug", { title: "Worms", seen, expected: "No hole", screenshot });

    await press("Diff");
    await shows(/Files\s*a\.lock\s*b\.txt\s*c\.lock\s*fruit\.txt/, dialog);
    await shows("+small", dialog);
    await page.keyboard.press("Escape");

    await press("Reword");
    await soon(() => dialog.locator("textarea:focus").inputValue()).toContain("Apples");
    await page.keyboard.press("Escape");

    await page.getByRole("searchbox").fill("WORM");
    const issue = page.locator(".markdown");
    await issue.getByRole("heading", { name: "Seen" }).waitFor();
    await issue.getByRole("cell", { name: "fig" }).waitFor();
    await soon(() => issue.locator("img").evaluate((image) => image.naturalWidth)).toBe(1200);
    await shows("one <i> & two", issue);
    await shows(hostile, issue);
    expect(await issue.locator("a").evaluateAll((links) => links.map(({ href }) => href))).toEqual([
      "https://shop.example/manual",
      "https://shop.example/a.png",
    ]);

    await page.setViewportSize({ width: 360, height: 700 });
    await page.getByRole("link", { name: "Worms" }).click();
    await issue.locator("img").waitFor();
    expect((await page.getByRole("main").boundingBox()).y).toBeLessThan(120);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);

    const tabs = [page];
    while (tabs.length < 7) {
      tabs.push(await page.context().newPage());
      await tabs.at(-1).goto(page.url());
      await shows("running", tabs.at(-1).getByRole("banner"));
    }
    await press("Pause", tabs[3]);
    for (const tab of tabs) await shows("paused", tab.getByRole("banner"));
  },
);
