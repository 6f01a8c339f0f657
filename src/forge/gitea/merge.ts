import { LRUCache } from "lru-cache";
import { type PullAdapter, pullRoute } from "../adapter.ts";
import { type Client, mostCached } from "../client.ts";
import { hasStatus } from "../connection.ts";
import { withoutMentionsOrKeywords } from "../text.ts";
import { mergeMethodOf, readBranch } from "./branches.ts";
import { readPull, readReviews } from "./pulls.ts";

const trustRefusalFor = 600_000;

export function giteaMerging(client: Client): Pick<PullAdapter, "obstacle" | "isQueued" | "merge"> {
  /**
   * Only an admin can read all that protection asks of reviews. So when Gitea refuses a merge over them, we note how they
   * stood, and do not ask again until they change.
   */
  const refusedAt = new LRUCache<number, string>({ max: mostCached, ttl: trustRefusalFor });

  async function reviewsOf(number: number): Promise<{ areEnough: boolean; standing: string }> {
    const [{ base, head }, reviews] = await Promise.all([readPull(client, number), readReviews(client, number)]);
    const needed = (await readBranch(client, base.ref))?.required_approvals ?? 0;
    const counted = reviews.filter(({ official, dismissed }) => official && !dismissed);
    return {
      areEnough: counted.filter(({ state }) => state === "APPROVED").length >= needed,
      standing: JSON.stringify([head.sha, needed, counted.map(({ id, state }) => [id, state])]),
    };
  }

  return {
    async obstacle(number) {
      const { areEnough, standing } = await reviewsOf(number);
      return areEnough && refusedAt.get(number) !== standing ? undefined : "approval";
    },

    isQueued: async () => false,

    async merge(pull_number, { sha, message, asAdmin }) {
      const [method, { standing }] = await Promise.all([mergeMethodOf(client), reviewsOf(pull_number)]);
      if (!method) return { kind: "refused", said: "the repository allows no merge method" };
      const [title, ...rest] = withoutMentionsOrKeywords(message).split("\n");
      const text = { MergeTitleField: title, MergeMessageField: rest.join("\n").trim() };
      try {
        await client.write({
          what: `merge pull request #${pull_number}`,
          route: `POST ${pullRoute}/merge`,
          params: { pull_number, Do: method, head_commit_id: sha, force_merge: asAdmin, ...text },
        });
      } catch (error) {
        if (!hasStatus(error, 403, 405, 409, 422)) throw error;
        const { said } = error;
        if (/try again later|out of date|already merged/i.test(said)) return { kind: "try-again", said };
        if (asAdmin || !/approvals|requested changes|review requests/i.test(said)) return { kind: "refused", said };
        refusedAt.set(pull_number, standing);
        return { kind: "waits" };
      }
      const made = (await readPull(client, pull_number)).merge_commit_sha;
      return made ? { kind: "merged", sha: made } : { kind: "try-again", said: "Gitea shows no merge yet" };
    },
  };
}
