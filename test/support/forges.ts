// The same handles on each forge, for the contract test: what people and CI do there.
import { execaSync } from "execa";
import { onTestFinished } from "vitest";
import { makeRepository } from "./gitea/repository.ts";
import { profileFor } from "./github/profile.ts";
import { serveGitHub } from "./github/server.ts";
import { scratchFolder } from "./project.ts";

/** `stranger` is on the list, and is kept out only by being unable to write. */
const tracker = { allowed_users: ["maintainer", "stranger"] };

export async function onGitHub() {
  const github = await serveGitHub();
  onTestFinished(github.close);
  github.remote = scratchFolder();
  github.git("init", "--bare", "--initial-branch=main");
  const tree = (text) => {
    const git = (input, ...args) => execaSync("git", ["-C", github.remote, ...args], { input }).stdout;
    return git(`100644 blob ${git(text, "hash-object", "-w", "--stdin")}\tfile\n`, "mktree");
  };
  github.git("update-ref", "refs/heads/main", github.git("commit-tree", tree("start"), "-m", "Start"));
  return {
    profile: profileFor(github, tracker),
    git: github.git,
    addIssue: (fields) => github.addIssue(fields).number,
    block: (number, by) => void (github.blockedBy[number] = [by]),
    comment: (number, body, user) => github.addComment(number, body, user),
    addBranch(name) {
      github.git("update-ref", `refs/heads/${name}`, github.git("commit-tree", tree(name), "-p", "main", "-m", name));
      return github.tip(name);
    },
    addCommit: () =>
      github.git("update-ref", "refs/heads/main", github.git("commit-tree", tree("more"), "-p", "main", "-m", "More")),
    status: (sha, context, state, description?) => github.addStatus(sha, { context, state, description }),
    protect: ({ checks, approvals }) => void (github.protection.main = { checks, reviews: approvals }),
    approve: (number) => github.addReview(number, { state: "APPROVED", body: "Fine" }),
    requestChanges(number, user, body, line) {
      github.addReview(number, { user, state: "CHANGES_REQUESTED", body });
      github.addReviewComment(number, { user, body: line, path: "file" });
    },
    forbidSquash: () => void (github.mergeMethods = ["merge", "rebase"]),
  };
}

export async function onGitea(gitea) {
  const repository = await makeRepository(gitea, { auto_init: true });
  const { repo, call, git, addIssue } = repository;
  const [owner, name] = repo.split("/");
  return {
    profile: profileFor(repository, { ...tracker, kind: "gitea" }),
    git,
    addIssue,
    block: (number, index) => call("POST", `/issues/${number}/dependencies`, { index, owner, repo: name }),
    comment: (number, body, user) => call("POST", `/issues/${number}/comments`, { body }, user),
    addBranch: async (new_branch) =>
      (await call("POST", "/contents/file", { content: btoa(`${new_branch}\n`), new_branch })).commit.sha,
    addCommit: () => call("POST", "/contents/more", { content: btoa("more\n") }),
    status: (sha, context, state, description?) => call("POST", `/statuses/${sha}`, { context, state, description }),
    protect: ({ checks, approvals, ...more }) =>
      call("POST", "/branch_protections", {
        ...more,
        rule_name: "main",
        enable_status_check: true,
        status_check_contexts: checks,
        required_approvals: approvals,
      }),
    approve: (number) => call("POST", `/pulls/${number}/reviews`, { event: "APPROVED", body: "Fine" }),
    requestChanges(number, user, body, line) {
      const comments = [{ path: "file", new_position: 1, body: line }];
      return call("POST", `/pulls/${number}/reviews`, { event: "REQUEST_CHANGES", body, comments }, user);
    },
    forbidSquash: () => call("PATCH", "", { has_pull_requests: true, allow_squash_merge: false }),
  };
}
