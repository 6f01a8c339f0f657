import { LRUCache } from "lru-cache";
import { Refusal } from "../../errors.ts";
import { type PullAdapter, pullRoute } from "../adapter.ts";
import { type Client, mostCached } from "../client.ts";
import { hasStatus } from "../connection.ts";
import type { MergeOutcome, MergeRequest } from "../forge.ts";
import { withoutMentionsOrKeywords } from "../text.ts";
import { landingRules } from "./branches.ts";
import { graphql } from "./graphql.ts";
import { type PullRow, readPull } from "./pulls.ts";

type MergeState = {
  state: string;
  reviewDecision: string | null;
  isMergeQueueEnabled: boolean;
  isInMergeQueue: boolean;
};

const trustStandingFor = 120_000;

export function githubMerging(client: Client): Pick<PullAdapter, "obstacle" | "isQueued" | "merge"> {
  /** GraphQL has no conditional requests, and a pull request may wait all night for its approval. */
  const standings = new LRUCache<string, MergeState>({ max: mostCached, ttl: trustStandingFor });

  return {
    async obstacle(number) {
      const row = await readPull(client, number);
      if (row.mergeable_state !== "blocked") return undefined;
      const key = `${number} ${row.head.sha} ${row.updated_at}`;
      const standing = standings.get(key) ?? (await mergeStateOf(client, row));
      if (!standings.has(key)) standings.set(key, standing);
      if (["REVIEW_REQUIRED", "CHANGES_REQUESTED"].includes(standing.reviewDecision ?? "")) return "approval";
      // A merge queue blocks a direct merge, and itself says what else is missing.
      return standing.isMergeQueueEnabled ? undefined : "rule";
    },

    async isQueued(number) {
      const { isInMergeQueue, state } = await mergeStateOf(client, await readPull(client, number));
      return isInMergeQueue || state === "MERGED";
    },

    async merge(number, request) {
      const row = await readPull(client, number);
      const { isMergeQueueEnabled, isInMergeQueue } = await mergeStateOf(client, row);
      if (isInMergeQueue) return { kind: "queued" };
      return isMergeQueueEnabled && !request.asAdmin ? enqueue(client, row, request) : mergeNow(client, row, request);
    },
  };
}

async function mergeStateOf(client: Client, { number, node_id }: PullRow): Promise<MergeState> {
  const { data, problem } = await graphql<{ node: MergeState | null }>(client, {
    query:
      "query($id: ID!) { node(id: $id) { ... on PullRequest { state reviewDecision isMergeQueueEnabled isInMergeQueue } } }",
    variables: { id: node_id },
  });
  if (data?.node) return data.node;
  // An Enterprise Server may be older than merge queues.
  if (/doesn't exist on type/.test(problem ?? ""))
    return { state: "OPEN", reviewDecision: null, isMergeQueueEnabled: false, isInMergeQueue: false };
  throw new Refusal(`GitHub does not say how pull request #${number} stands: ${problem}`);
}

async function enqueue(client: Client, row: PullRow, { sha }: MergeRequest): Promise<MergeOutcome> {
  const { problem } = await graphql(client, {
    what: `put pull request #${row.number} in the merge queue`,
    query:
      "mutation($id: ID!, $sha: GitObjectID!) { enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $sha}) { mergeQueueEntry { id } } }",
    variables: { id: row.node_id, sha },
  });
  return problem ? { kind: "refused", said: problem } : { kind: "queued" };
}

async function mergeNow(client: Client, row: PullRow, { sha, message }: MergeRequest): Promise<MergeOutcome> {
  const merge_method = (await landingRules(client, row.base.ref)).mergeMethod;
  if (!merge_method) return { kind: "refused", said: "the repository and its rules allow no merge method in common" };
  const [commit_title, ...rest] = withoutMentionsOrKeywords(message).split("\n");
  try {
    const made = await client.write<{ sha: string }>({
      what: `merge pull request #${row.number}`,
      route: `PUT ${pullRoute}/merge`,
      params: { pull_number: row.number, sha, merge_method, commit_title, commit_message: rest.join("\n").trim() },
    });
    return made ? { kind: "merged", sha: made.sha } : { kind: "refused", said: "tracker.dry_run is set" };
  } catch (error) {
    if (!hasStatus(error, 403, 405, 409, 422)) throw error;
    const { status, said } = error;
    return { kind: status === 409 || /branch was modified/i.test(said) ? "try-again" : "refused", said };
  }
}
