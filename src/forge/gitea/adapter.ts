import type { Adapter } from "../adapter.ts";
import type { Client } from "../client.ts";
import { giteaBranches } from "./branches.ts";
import { giteaChecks } from "./checks.ts";
import { giteaIssues } from "./issues.ts";
import { giteaMerging } from "./merge.ts";
import { giteaProbes } from "./probes.ts";
import { giteaPulls } from "./pulls.ts";

/** Forgejo has the same API. */
export const giteaAdapter = (client: Client): Adapter => ({
  ...giteaIssues(client),
  ...giteaPulls(client),
  ...giteaMerging(client),
  ...giteaChecks(client),
  ...giteaBranches(client),
  probes: giteaProbes,
});
