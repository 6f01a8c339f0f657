import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Outage } from "../../../src/errors.ts";
import { openForge } from "../../../src/forge/open.ts";
import { withoutMentionsOrKeywords } from "../../../src/forge/text.ts";
import { gitAccess } from "../../../src/forge/token.ts";
import { gitIn } from "../../../src/git/git.ts";
import { secretsOf } from "../../../src/profile/keys.ts";
import { profileFor } from "../../support/github/profile.ts";
import { serveGitHub } from "../../support/github/server.ts";
import { scratchFolder, writeFiles } from "../../support/project.ts";

test.each([
  "@you",
  "(@org/team)",
  "Fixes #1",
  "closed: a/b#2",
  "RESOLVE https://example.test/a/b/issues/3",
  "fix GH-4",
])("%s is made withoutMentionsOrKeywords, and reads the same", (text) => {
  expect(withoutMentionsOrKeywords(text)).not.toBe(text);
  expect(withoutMentionsOrKeywords(text).replaceAll("\u2060", "")).toBe(text);
});

test("addresses and plain references are left alone", () => {
  const text = "Mail a@b.example, see #3, and fix the prefix #4.";
  expect(withoutMentionsOrKeywords(text)).toBe(text);
});

test("gh's token is a secret, and git has it for GitHub's host only", async () => {
  const folder = scratchFolder();
  writeFiles(folder, { gh: '#!/bin/sh\necho "made-up-for-$4"\n' });
  chmodSync(`${folder}/gh`, 0o755);
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("PATH", `${folder}:${process.env.PATH}`).stubEnv("GITHUB_TOKEN", "").stubEnv("GH_TOKEN", "");
  vi.stubEnv("HOME", folder).stubEnv("GH_CONFIG_DIR", folder);
  const profile = profileFor({ repo: "a/b", url: "https://git.example.test/api/v3" });
  expect(secretsOf(profile)).toContain("made-up-for-git.example.test");

  const git = gitIn(folder, () => gitAccess(profile));
  const header = (url) => git(["config", "--get-urlmatch", "http.extraHeader", url], { okay: [1] });
  expect(await header("https://git.example.test/a/b.git")).toContain(
    btoa("x-access-token:made-up-for-git.example.test"),
  );
  expect(await header("https://other.example.test/a/b.git")).toBe("");
  expect(await header("http://git.example.test/a/b.git")).toBe("");
});

test("a comment that got a 502 is not sent again while the list of comments lags", async () => {
  const server = await serveGitHub();
  onTestFinished(server.close);
  server.addIssue();
  const github = await openForge(profileFor(server));
  server.stale = true;
  server.failAfter(/POST/);
  await expect(github.comment(1, "a", "Hello")).rejects.toThrow(Outage);
  await expect(github.comment(1, "a", "Hello")).rejects.toThrow(Outage);
  server.stale = false;
  await github.comment(1, "a", "Hello");
  expect(server.comments).toHaveLength(1);
});

test("a page is found after a full one that has not changed, and unchanged pages cost nothing", async () => {
  const server = await serveGitHub();
  onTestFinished(server.close);
  const github = await openForge(profileFor(server));
  const count = async () => (await github.openIssues("")).length;
  for (let n = 0; n < 200; n++) server.addIssue();
  expect(await count()).toBe(200);
  server.addIssue();
  expect(await count()).toBe(201);
  const { remaining } = server;
  expect(await count()).toBe(201);
  expect(server.remaining).toBe(remaining);
});

test("a token's file may be replaced or removed during a run", async () => {
  const server = await serveGitHub();
  onTestFinished(server.close);
  const profile = profileFor({ ...server, token: "an-expired-token" });
  const read = async () => (await openForge(profile)).repository();
  await expect(read()).rejects.toThrow("401");
  writeFiles(profile.root, { token: server.token });
  await expect(read()).resolves.toBeDefined();
  rmSync(join(profile.root, "token"));
  await expect(read()).resolves.toBeDefined();
});
