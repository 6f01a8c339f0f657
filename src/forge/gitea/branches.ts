import { type BranchAdapter, branchRoute, repoRoute } from "../adapter.ts";
import type { Client } from "../client.ts";
import { absent } from "../connection.ts";

type BranchRow = {
  commit: { id: string };
  protected: boolean;
  user_can_push: boolean;
  required_approvals: number;
  enable_status_check: boolean;
  status_check_contexts: string[] | null;
  /** Empty unless the account is an admin. */
  effective_branch_protection_name: string;
};

type Protection = { block_on_outdated_branch: boolean; require_signed_commits: boolean };

/** Each with the repository's setting that allows it, best first. A change is one commit, so any gives the same tree. */
const methods = {
  squash: "allow_squash_merge",
  "fast-forward-only": "allow_fast_forward_only_merge",
  rebase: "allow_rebase",
  merge: "allow_merge_commits",
  "rebase-merge": "allow_rebase_explicit",
};

export const readBranch = (client: Client, branch: string): Promise<BranchRow | undefined> =>
  client.read<BranchRow>(`GET ${branchRoute}`, { branch }).catch(absent(undefined));

export const giteaBranches = (client: Client): BranchAdapter => ({
  async branch(name) {
    const row = await readBranch(client, name);
    if (!row) return undefined;
    const requiredChecks = (row.enable_status_check && row.status_check_contexts) || [];
    return { head: row.commit.id, protected: row.protected, requiredChecks };
  },

  // An admin is not exempt, unless the merge asks for that.
  async upToDateRule(branch) {
    const protection = await protectionOf(client, await readBranch(client, branch));
    return protection?.block_on_outdated_branch ? "enforced" : "none";
  },

  async landingRules(branch) {
    const row = await readBranch(client, branch);
    const [protection, mergeMethod, ...keys] = await Promise.all([
      protectionOf(client, row),
      mergeMethodOf(client),
      ...["gpg", "pub"].map((kind) => client.readOptional<string>(`GET ${repoRoute}/signing-key.${kind}`)),
    ]);
    return {
      takesPush: !row?.protected || row.user_can_push,
      mergeMethod,
      mergeQueue: false,
      wantsSignatures: Boolean(protection?.require_signed_commits),
      signsMerges: keys.some(Boolean),
    };
  },
});

export async function mergeMethodOf(client: Client): Promise<string | undefined> {
  const settings = await client.read<Record<string, unknown>>(`GET ${repoRoute}`);
  return Object.entries(methods).find(([, setting]) => settings[setting])?.[0];
}

async function protectionOf(client: Client, branch?: BranchRow): Promise<Protection | undefined> {
  const name = branch?.effective_branch_protection_name;
  return name ? client.readOptional(`GET ${repoRoute}/branch_protections/{name}`, { name }) : undefined;
}
