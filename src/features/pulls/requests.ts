import { codeHead } from "../../core/evidence.ts";
import type { Item } from "../../core/item.ts";
import { itemBranch } from "../../core/lookup.ts";
import { proofLine } from "../../core/proof.ts";
import { messageOf, Refusal } from "../../errors.ts";
import { capped } from "../../limits.ts";
import { type GitHub, hasStatus } from "../../tracker/github/api.ts";
import { inert, marker } from "../../tracker/github/text.ts";

/** A pull request as GitHub gives it, without the text that people can edit. */
export type PullData = {
  number: number;
  node_id: string;
  html_url: string;
  state: "open" | "closed";
  draft?: boolean;
  merged_at: string | null;
  merge_commit_sha: string | null;
  mergeable?: boolean | null;
  mergeable_state?: string;
  head: { sha: string };
  base: { ref: string };
};

const pulls = "/repos/{owner}/{repo}/pulls";

export const readPull = (github: GitHub, number: number): Promise<PullData> =>
  github.read(`GET ${pulls}/{pull_number}`, { pull_number: number });

/** Opens a draft, or an ordinary pull request where the plan has no drafts. One that the branch has already is kept. */
export async function openPull(github: GitHub, item: Item, base: string): Promise<PullData> {
  const head = itemBranch(item.id);
  const title = inert(item.issue.title).slice(0, 250).toWellFormed();
  const open = (draft: boolean): Promise<PullData | undefined> =>
    github.write<PullData>({
      what: `open a pull request for #${item.id}`,
      route: `POST ${pulls}`,
      params: { head, base, draft, title, body: bodyOf(item, "Work has started.") },
      already: async () =>
        (await github.readAll<PullData>(`GET ${pulls}`, { head: `${github.repo.owner}:${head}`, state: "open" }))[0],
    });
  const pull = await open(true).catch((error: unknown) => {
    if (hasStatus(error, 422) && /draft/i.test(messageOf(error))) return open(false);
    throw error;
  });
  return pull as PullData;
}

/** Puts the evidence in the body, and marks a draft ready. */
export async function presentPull(github: GitHub, item: Item, number: number): Promise<void> {
  const body = bodyOf(item, evidence(item));
  const pull = (await readPull(github, number)) as PullData & { body: string | null };
  if (pull.state !== "open") return;
  await github.write({
    what: `fill in pull request #${number}`,
    route: `PATCH ${pulls}/{pull_number}`,
    params: { pull_number: number, body },
    already: async () => pull.body === body,
  });
  if (!pull.draft) return;
  const reply = await github.write<{ errors?: { message: string }[] }>({
    what: `mark pull request #${number} ready`,
    // Enterprise Server has it beside the REST API, not under it.
    route: `POST ${github.octokit.request.endpoint.DEFAULTS.baseUrl.replace(/\/v3$/, "")}/graphql`,
    params: {
      query: "mutation($id: ID!) { markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { id } } }",
      variables: { id: pull.node_id },
    },
  });
  const problem = reply?.errors?.[0]?.message;
  if (problem) throw new Refusal(`pull request #${number} could not be marked ready: ${problem}`);
}

/** Squashes, if the head is still `sha`, and gives the commit that it made. */
export async function squashPull(github: GitHub, number: number, sha: string, message: string): Promise<string> {
  const [title, ...rest] = inert(message).split("\n");
  const reply = await github.write<{ sha: string }>({
    what: `merge pull request #${number}`,
    route: `PUT ${pulls}/{pull_number}/merge`,
    params: {
      pull_number: number,
      sha,
      merge_method: "squash",
      commit_title: title,
      commit_message: rest.join("\n").trim(),
    },
  });
  return (reply as { sha: string }).sha;
}

/** It names the issue without a closing keyword: the close step decides whether the issue is finished. */
const bodyOf = ({ id }: Item, text: string): string => `For #${id}.\n\n${inert(text)}\n\n${marker(`pull ${id}`)}`;

function evidence({ tree, done, checks, verdicts }: Item): string {
  const { head = "", patch } = tree?.change ?? {};
  const rungs = checks[head]?.rungs ?? [];
  const reviews = verdicts.filter((verdict) => verdict.patch === patch);
  return [
    done && `${capped(done.summary, 30_000)}\n\n— coder, ${done.model}`,
    done?.residue && `Left to do: ${capped(done.residue, 10_000)}`,
    `## Evidence for ${codeHead(tree)}`,
    checks[head] && proofLine(checks[head]),
    [
      ...rungs.map(({ name, result, note }) => `- ${name}: ${result}${note ? ` (${capped(note, 300)})` : ""}`),
      ...reviews.map(({ task, verdict, model }) => `- ${task}: ${verdict} (${model})`),
    ].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
