import type { Kind } from "../kind.ts";

export const gitea: Kind = {
  name: "Gitea",
  tokenVariables: ["GITEA_TOKEN", "FORGEJO_TOKEN"],
  headers: () => ({ accept: "application/json" }),
  page: { parameter: "limit", size: 50 },
  fileLink: (site, branch, path) => `${site}/raw/branch/${branch}/${path}`,
  workflowFolders: [".forgejo/workflows", ".gitea/workflows", ".github/workflows"],
  runsApiScripts: false,
};
