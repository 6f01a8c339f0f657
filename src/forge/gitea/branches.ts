import { type Adapter, branchRoute, repoRoute } from "../adapter.ts";
import type { Client } from "../client.ts";
import { absent } from "../connection.ts";

type BranchRow = {
  commit: { id: string };
  protected: boolean;
  required_approvals: number;
  enable_status_check: boolean;
  status_check_contexts: string[] | null;
  /** Empty unless the account is an admin. */
  effective_branch_protection_name: string;
};

export const readBranch = (client: Client, branch: string): Promise<BranchRow | undefined> =>
  client.read<BranchRow>(`GET ${branchRoute}`, { branch }).catch(absent(undefined));

export const giteaBranches = (client: Client): Pick<Adapter, "branch" | "upToDateRule"> => ({
  async branch(name) {
    const row = await readBranch(client, name);
    if (!row) return undefined;
    const requiredChecks = (row.enable_status_check && row.status_check_contexts) || [];
    return { head: row.commit.id, protected: row.protected, requiredChecks };
  },

  // An admin is not exempt, unless the merge asks for that.
  async upToDateRule(branch) {
    const name = (await readBranch(client, branch))?.effective_branch_protection_name;
    if (!name) return "none";
    const route = `GET ${repoRoute}/branch_protections/{name}`;
    const rule = await client.readOptional<{ block_on_outdated_branch: boolean }>(route, { name });
    return rule?.block_on_outdated_branch ? "enforced" : "none";
  },
});
