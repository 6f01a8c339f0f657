import { type Adapter, branchRoute, repoRoute } from "../adapter.ts";
import type { Client } from "../client.ts";
import { absent } from "../connection.ts";

type Protection = {
  required_status_checks?: { enforcement_level?: string; strict?: boolean; contexts?: string[] };
  enforce_admins?: { enabled: boolean };
};
type BranchRow = { commit: { sha: string }; protected: boolean; protection?: Protection };
type Rule = {
  type: string;
  parameters?: {
    required_status_checks?: { context: string }[];
    strict_required_status_checks_policy?: boolean;
    allowed_merge_methods?: string[];
  };
};

/** The rules of every ruleset that applies to a branch. Some plans have none, and answer 403. */
export const rulesOf = (client: Client, branch: string): Promise<Rule[]> =>
  client.readAll<Rule>(`GET ${repoRoute}/rules/branches/{branch}`, { branch }).catch(absent([], 403));

export const githubBranches = (client: Client): Pick<Adapter, "branch" | "upToDateRule"> => ({
  async branch(branch) {
    // The branch itself names its required checks. The rest of its protection is shown only to admins.
    const [row, rules] = await Promise.all([
      client.read<BranchRow>(`GET ${branchRoute}`, { branch }).catch(absent(undefined)),
      rulesOf(client, branch),
    ]);
    if (!row) return undefined;
    const { enforcement_level, contexts = [] } = row.protection?.required_status_checks ?? {};
    const ruled = rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []);
    const required = [...(enforcement_level === "off" ? [] : contexts), ...ruled.map(({ context }) => context)];
    return {
      head: row.commit.sha,
      protected: row.protected || rules.length > 0,
      requiredChecks: [...new Set(required)],
    };
  },

  async upToDateRule(branch) {
    const [repo, protection, rules] = await Promise.all([
      client.read<{ permissions?: { admin?: boolean } }>(`GET ${repoRoute}`),
      client.readOptional<Protection>(`GET ${branchRoute}/protection`, { branch }),
      rulesOf(client, branch),
    ]);
    if (rules.some(({ parameters }) => parameters?.strict_required_status_checks_policy)) return "enforced";
    const required = protection?.required_status_checks;
    if (!required?.strict || !required.contexts?.length) return "none";
    return repo.permissions?.admin && !protection?.enforce_admins?.enabled ? "exempt" : "enforced";
  },
});
