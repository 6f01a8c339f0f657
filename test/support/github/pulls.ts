import { headOf, merge, mergedTree, objection } from "./merge.ts";
import { authored, listed, newestOpen, oldestFirst, only, sharedShape, without } from "./shapes.ts";
import { found, refuse } from "./state.ts";

export function pullRoutes(github) {
  const pull = ({ number }) => found(github.pulls.find((one) => one.number === Number(number)));
  const owner = github.repo.split("/")[0];
  const side = (ref, sha) => ({ ref, sha, label: `${owner}:${ref}`, repo: { full_name: github.repo } });
  const shape = (one) => ({
    ...sharedShape(github, one),
    merged_at: one.merged_at ?? null,
    head: side(one.head, headOf(github, one)),
    base: side(one.base, github.tip(one.base)),
  });
  const reviewShape = (review) => without(authored(review), "created_at", "updated_at");
  const about = (records, params) => records.filter((record) => record.pull === pull(params).number);

  /** The first look at a new head or base only starts the computation. */
  function mergeability(one) {
    const [before, pair] = [one.computed, `${headOf(github, one)} ${github.tip(one.base)}`];
    one.computed = pair;
    if (before !== pair || one.state !== "open") return { mergeable: null, mergeable_state: "unknown" };
    if (!mergedTree(github, one)) return { mergeable: false, mergeable_state: "dirty" };
    return { mergeable: true, mergeable_state: one.draft ? "draft" : (objection(github, one)?.state ?? "clean") };
  }

  return {
    "GET ~/pulls": ({ query }) =>
      listed(github.pulls, query, newestOpen)
        // GitHub ignores a head that lacks its owner.
        .filter((one) => !query.head?.includes(":") || query.head === `${owner}:${one.head}`)
        .filter((one) => !query.base || query.base === one.base)
        .map(shape),
    "POST ~/pulls": ({ body }) => {
      const [head, base] = [body.head.replace(`${owner}:`, ""), body.base];
      if (body.draft && !github.has.drafts) refuse(422, "Draft pull requests are not supported in this repository.");
      if (!github.tip(head) || !github.tip(base)) refuse(422, "Validation Failed: head or base is invalid");
      if (github.pulls.some((one) => one.state === "open" && one.head === head && one.base === base))
        refuse(422, `Validation Failed: A pull request already exists for ${owner}:${head}.`);
      if (github.git("rev-list", "--count", `${github.tip(base)}..${github.tip(head)}`) === "0")
        refuse(422, `Validation Failed: No commits between ${base} and ${head}`);
      return shape(github.addPull({ ...only(body, "title", "body", "draft"), head, base, user: github.login }));
    },
    "GET ~/pulls/:number": ({ params }) => {
      const one = pull(params);
      return { ...shape(one), merged: Boolean(one.merged_at), ...mergeability(one) };
    },
    "PATCH ~/pulls/:number": ({ params, body }) =>
      shape(github.edit(pull(params).number, only(body, "title", "body", "state", "base"))),
    "GET ~/issues/:number/events": ({ params }) => {
      const { merge_commit_sha: commit_id } = pull(params);
      return commit_id
        ? ["merged", "closed"].map((event) => ({ event, commit_id: event === "merged" ? commit_id : null }))
        : [];
    },
    "PUT ~/pulls/:number/merge": ({ params, body }) => {
      const one = pull(params);
      if (!github.mergeMethods.includes(body.merge_method)) refuse(405, "That merge method is not allowed.");
      if (github.protection[one.base]?.queue) refuse(405, "Changes must be made through the merge queue");
      return merge(github, one, { ...body, user: github.login });
    },

    "GET ~/pulls/:number/reviews": ({ params }) => about(github.reviews, params).map(reviewShape),
    "POST ~/pulls/:number/reviews": ({ params, body }) => {
      const state = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED" }[body.event] ?? "COMMENTED";
      if (state !== "COMMENTED" && pull(params).user === github.login)
        refuse(422, "Can not approve your own pull request");
      return reviewShape(github.addReview(params.number, { state, body: body.body ?? "", user: github.login }));
    },
    "GET ~/pulls/:number/comments": ({ params, query }) =>
      listed(about(github.reviewComments, params), query, oldestFirst).map(authored),

    "POST /graphql": ({ body: { query, variables } }) => {
      const named = JSON.stringify([query, variables]).match(/node-(\d+)/)?.[1];
      const one = github.pulls.find(({ id }) => id === Number(named));
      const failure = (type, message) => ({ data: null, errors: [{ type, message }] });
      if (!one) return failure("NOT_FOUND", "Could not resolve to a node");
      if (query.startsWith("query")) return { data: { node: standing(github, one) } };
      if (query.includes("enqueuePullRequest")) {
        const against = variables.sha === headOf(github, one) ? objection(github, one)?.message : "The head has moved";
        if (against) return failure("UNPROCESSABLE", against);
        github.mergeQueue.push(one.number);
        return { data: { enqueuePullRequest: { mergeQueueEntry: { id: `entry-${one.id}` } } } };
      }
      if (!query.includes("markPullRequestReadyForReview")) return failure("UNKNOWN", "No such mutation");
      github.edit(one.number, { draft: false });
      return { data: { markPullRequestReadyForReview: { pullRequest: { id: `node-${one.id}`, isDraft: false } } } };
    },
  };
}

function standing(github, pull) {
  const { reviews = 0, queue = false } = github.protection[pull.base] ?? {};
  const approvals = github.reviews.filter((review) => review.pull === pull.number && review.state === "APPROVED");
  const decision = approvals.length < reviews ? "REVIEW_REQUIRED" : "APPROVED";
  return {
    state: pull.merged_at ? "MERGED" : pull.state.toUpperCase(),
    reviewDecision: reviews > 0 ? decision : null,
    isMergeQueueEnabled: queue,
    isInMergeQueue: pull.state === "open" && github.mergeQueue.includes(pull.number),
  };
}
