import { issuesRoute, type Probe, pullsRoute, repoRoute } from "../adapter.ts";

export const githubProbes: Probe[] = [
  { permission: "Issues: write", need: "writes", route: `POST ${issuesRoute}`, params: () => ({ title: "" }) },
  {
    permission: "Pull requests: write",
    need: "pulls",
    route: `POST ${pullsRoute}`,
    params: (branch) => ({ title: "", head: branch, base: branch }),
  },
  // A merge needs it, even where git pushes with an ssh key.
  {
    permission: "Contents: write",
    need: "pulls",
    route: `POST ${repoRoute}/git/refs`,
    params: (branch) => ({ ref: `refs/heads/${branch}`, sha: "0".repeat(40) }),
  },
  {
    permission: "Checks: read",
    need: "ci",
    route: `GET ${repoRoute}/commits/{ref}/check-runs`,
    params: (ref) => ({ ref }),
  },
  {
    permission: "Commit statuses: read",
    need: "ci",
    route: `GET ${repoRoute}/commits/{ref}/status`,
    params: (ref) => ({ ref }),
  },
];
