import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { execaSync } from "execa";
import { makeProject, scratchFolder, writeFiles } from "../project.ts";

/** A new public repository on a Gitea, to which `pipeline-bot` can write and `stranger` cannot. */
export async function makeRepository(gitea, settings = {}) {
  const name = `shop-${randomUUID().slice(0, 8)}`;
  const repo = `acme/${name}`;
  await gitea.call("maintainer", "POST", "/orgs/acme/repos", { name, default_branch: "main", ...settings });
  /** Calls a route of the repository. */
  const call = (method, path, body?, user = "maintainer") => gitea.call(user, method, `/repos/${repo}${path}`, body);
  await call("PUT", "/collaborators/pipeline-bot", { permission: "write" });
  const label = await call("POST", "/labels", { name: "pipeline", color: "#ededed" });
  const folder = join(gitea.folder, "data/gitea-repositories", `${repo}.git`);
  return {
    repo,
    folder,
    url: `${gitea.site}/api/v1`,
    token: gitea.tokens["pipeline-bot"],
    remote: `${gitea.site}/${repo}.git`,
    call,
    /** Reads the repository where Gitea keeps it. */
    git: (...args) => execaSync("git", ["-C", folder, ...args]).stdout,
    /** An issue that the maintainer has labelled, whoever wrote it. */
    async addIssue({ user = "maintainer", ...fields } = {}) {
      const { number } = await call("POST", "/issues", { title: "An issue", labels: [label.id], ...fields }, user);
      if (user !== "maintainer") await call("POST", `/issues/${number}/labels`, { labels: [label.id] });
      return number;
    },
  };
}

/** `makeProject` with a repository on Gitea as its tracker and its remote. The first one pushes the sample's files. */
export async function makeGiteaProject({ repo, url, token, remote, git }, { profile = {}, ...rest } = {}) {
  const folder = scratchFolder();
  writeFiles(folder, { token });
  const token_file = join(folder, "token");
  const tracker = { kind: "gitea", repo, api_url: url, token_file, allowed_users: ["maintainer"], ...profile.tracker };
  const project = await makeProject({ ...rest, profile: { ...profile, tracker } });
  project.git("remote", "set-url", "origin", remote);
  if (!git("for-each-ref"))
    project.git("-c", `http.extraHeader=Authorization: token ${token}`, "push", "origin", "main");
  return { ...project, token_file };
}
