import { type BranchAdapter, branchRoute, repoRoute } from "../adapter.ts";
import type { Client } from "../client.ts";
import { absent } from "../connection.ts";
import type { LandingRules } from "../forge.ts";

type Protection = {
  required_status_checks?: { enforcement_level?: string; strict?: boolean; contexts?: string[] };
  enforce_admins?: { enabled: boolean };
  required_signatures?: { enabled: boolean };
  required_pull_request_reviews?: object;
};
type BranchRow = { commit: { sha: string }; protected: boolean; protection?: Protection };
type Rule = {
  type: string;
  ruleset_id?: number;
  parameters?: {
    required_status_checks?: { context: string }[];
    strict_required_status_checks_policy?: boolean;
    allowed_merge_methods?: string[];
  };
};

/** The rules of every ruleset that applies to a branch. Some plans have none, and answer 403. */
const rulesOf = (client: Client, branch: string): Promise<Rule[]> =>
  client.readAll<Rule>(`GET ${repoRoute}/rules/branches/{branch}`, { branch }).catch(absent([], 403));

/** Each with the repository's setting that allows it, best first. A change is one commit, so any gives the same tree. */
const methods = { squash: "allow_squash_merge", rebase: "allow_rebase_merge", merge: "allow_merge_commit" };

/** The rules that let nothing in but by a pull request, or nothing at all. */
const rulesAgainstPushes = ["pull_request", "merge_queue", "update"];

export const githubBranches = (client: Client): BranchAdapter => ({
  landingRules: (branch) => landingRules(client, branch),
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

export async function landingRules(client: Client, branch: string): Promise<LandingRules> {
  const [settings, protection, rules] = await Promise.all([
    client.read<Record<string, unknown>>(`GET ${repoRoute}`),
    client.readOptional<Protection>(`GET ${branchRoute}/protection`, { branch }),
    rulesOf(client, branch),
  ]);
  const has = (wanted: string): boolean => rules.some(({ type }) => type === wanted);
  const wantsSignatures = has("required_signatures") || Boolean(protection?.required_signatures?.enabled);
  // GitHub cannot sign the commits that it rebases.
  const ruledOut = [wantsSignatures && "rebase", has("required_linear_history") && "merge"];
  const isAllowed = ([method, setting]: [string, string]): boolean =>
    settings[setting] !== false &&
    !ruledOut.includes(method) &&
    rules.every(({ parameters }) => parameters?.allowed_merge_methods?.includes(method) ?? true);
  let takesPush = !(protection?.required_pull_request_reviews && protection.enforce_admins?.enabled);
  for (const rule of rules) if (rulesAgainstPushes.includes(rule.type)) takesPush &&= await mayBypass(client, rule);
  const mergeMethod = Object.entries(methods).find(isAllowed)?.[0];
  return { takesPush, mergeMethod, mergeQueue: has("merge_queue"), wantsSignatures, signsMerges: true };
}

async function mayBypass(client: Client, { ruleset_id }: Rule): Promise<boolean> {
  const route = `GET ${repoRoute}/rulesets/{ruleset_id}`;
  const ruleset =
    ruleset_id && (await client.readOptional<{ current_user_can_bypass?: string }>(route, { ruleset_id }));
  return ["always", "exempt"].includes((ruleset && ruleset.current_user_can_bypass) || "never");
}
