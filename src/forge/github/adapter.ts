import type { Adapter } from "../adapter.ts";
import type { Client } from "../client.ts";
import { githubBranches } from "./branches.ts";
import { githubChecks } from "./checks.ts";
import { githubIssues } from "./issues.ts";
import { githubMerging } from "./merge.ts";
import { githubProbes } from "./probes.ts";
import { githubPulls } from "./pulls.ts";

export const githubAdapter = (client: Client): Adapter => ({
  ...githubIssues(client),
  ...githubPulls(client),
  ...githubMerging(client),
  ...githubChecks(client),
  ...githubBranches(client),
  probes: githubProbes,
});
