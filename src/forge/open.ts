import { LRUCache } from "lru-cache";
import { Refusal } from "../errors.ts";
import type { Profile } from "../profile/schema.ts";
import { issueRoute, milestonesRoute, repoRoute } from "./adapter.ts";
import { checksOf } from "./checks.ts";
import { mostCached, openClient } from "./client.ts";
import { hasStatus } from "./connection.ts";
import { filterRemarks } from "./filter.ts";
import type { Forge, Repository } from "./forge.ts";
import { giteaAdapter } from "./gitea/adapter.ts";
import { githubAdapter } from "./github/adapter.ts";
import { issuesOf } from "./issues.ts";
import { forgeName } from "./kinds.ts";
import { lackedPermissions } from "./permissions.ts";

const opened = new LRUCache<string, Forge, Profile>({
  max: 32,
  fetchMethod: (_key, _old, { context }) => open(context),
});
const trustPermissionFor = 300_000;

/** One for each tracker, so that all callers share its cache and its rate limit. It reads the token at each request. */
export function openForge(profile: Profile): Promise<Forge> {
  const key = JSON.stringify([profile.root, profile.tracker]);
  return opened.forceFetch(key, { context: profile });
}

async function open(profile: Profile): Promise<Forge> {
  const { tracker } = profile;
  const name = forgeName(profile);
  const client = await openClient(profile);
  const adapter = tracker.kind === "gitea" ? giteaAdapter(client) : githubAdapter(client);
  const writers = new LRUCache<string, boolean>({ max: mostCached, ttl: trustPermissionFor });
  let account: string | undefined;

  async function me(): Promise<string> {
    account ??= (await client.read<{ login?: string }>("GET /user").catch(explainNotFound)).login;
    if (!account) throw new Refusal(`${client.baseUrl} is not ${name}'s API. Check tracker.api_url.`);
    return account;
  }

  async function isAllowed(who: string | null | undefined): Promise<boolean> {
    if (!who) return false;
    const login = who.toLowerCase();
    if (login === (await me()).toLowerCase()) return true;
    if (!tracker.allowed_users.some((user) => user.toLowerCase() === login)) return false;
    const can = writers.get(login) ?? (await adapter.canWrite(who));
    if (!writers.has(login)) writers.set(login, can);
    return can;
  }

  function explainNotFound(error: unknown): never {
    if (!hasStatus(error, 404)) throw error;
    throw new Refusal(
      `The token cannot see ${tracker.repo} at ${client.baseUrl}. Check tracker.repo, tracker.api_url and its access.`,
    );
  }

  const repository = (): Promise<Repository> => client.read<Repository>(`GET ${repoRoute}`).catch(explainNotFound);
  const issues = issuesOf(client, adapter, { name, isAllowed });
  // The adapter's other methods give text that has not been filtered, so they stay here.
  const { closeIssue, addLabel, removeLabel, milestones, addMilestone, branch, upToDateRule } = adapter;
  const { pull, openPull, markPullReady, obstacle, isQueued, merge, landingRules } = adapter;
  return {
    name,
    me,
    isAllowed,
    repository,
    lackedPermissions: async (needs) =>
      lackedPermissions(client, adapter.probes, needs, (await repository()).default_branch),
    ...issues,
    openIssues: (label) => issues.openIssues(label).catch(explainNotFound),
    closeIssue,
    async reopenIssue(issue_number) {
      const params = { issue_number, state: "open" };
      await client.write({ what: `open #${issue_number} again`, route: `PATCH ${issueRoute}`, params });
    },
    addLabel,
    removeLabel,
    milestones,
    addMilestone,
    async closeMilestone(milestone_number) {
      await client.write({
        what: `close milestone ${milestone_number}`,
        route: `PATCH ${milestonesRoute}/{milestone_number}`,
        params: { milestone_number, state: "closed" },
      });
    },
    pull,
    openPull,
    markPullReady,
    reviewRemarks: async (number) => filterRemarks(await adapter.remarkRows(number), isAllowed),
    obstacle,
    isQueued,
    merge,
    branch,
    upToDateRule,
    landingRules,
    ...checksOf(adapter),
  };
}
