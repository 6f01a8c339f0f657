import { execaSync } from "execa";

export const refuse = (status, message, headers = {}) => {
  throw Object.assign(new Error(message), { status, headers });
};
export const found = (thing) => thing ?? refuse(404, "Not Found");
export const now = () => new Date().toISOString().replace(/\.\d+Z/, "Z");

/** What the stand-in knows, as plain data that a test reads and changes. Users and labels are bare names here. */
export function makeState() {
  let lastId = 1000;
  const nextNumber = () => github.issues.length + github.pulls.length + 1;
  const add = (list, fields) => {
    list.push({ id: ++lastId, user: "maintainer", created_at: now(), updated_at: now(), ...fields });
    return list.at(-1);
  };
  const blank = () => ({ number: nextNumber(), body: null, state: "open", labels: [], milestone: null });
  const github = {
    repo: "acme/shop",
    token: "made-up-github-token-0123456789",
    login: "pipeline-bot",
    /** The path of the bare repository. */
    remote: "",
    permissions: { maintainer: "admin", "pipeline-bot": "write" },
    issues: [],
    pulls: [],
    comments: [],
    labels: [],
    milestones: [],
    reviews: [],
    reviewComments: [],
    checkRuns: [],
    statuses: [],
    /** By the check run's id, which is its job's too. */
    jobLogs: {},
    /** Issue numbers, by the number of the parent or the blocked issue. */
    subIssues: {},
    blockedBy: {},
    /** By branch: `{ checks: [names], strict, reviews: count, enforceAdmins, queue, signatures }`. */
    protection: {},
    /** By branch: the rules of its rulesets, as the API gives them. */
    rules: {},
    mergeMethods: ["merge", "squash", "rebase"],
    /** The numbers of the pull requests in the merge queue. */
    mergeQueue: [],
    /** What some servers and plans lack. */
    has: { subIssues: true, dependencies: true, drafts: true },
    remaining: 5000,
    /** Each is `{ method, path, query, body, status, counted }`. */
    requests: [],
    faults: [],
    /** What in a request or a reply was not as GitHub describes it. */
    misfits: [],
    /** While true, every connection is dropped. */
    outage: false,
    /** While true, a list that was read before is served as it was then. */
    stale: false,

    git: (...args) => execaSync("git", ["-C", github.remote, ...args], { env: identity }).stdout,
    tip: (branch) => github.git("for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`) || undefined,
    issue: (number) => [...github.issues, ...github.pulls].find((issue) => issue.number === Number(number)),
    commentsOn: (number) => github.comments.filter((comment) => comment.issue === Number(number)),
    counted: () => github.requests.filter((request) => request.counted).length,
    writes: () => github.requests.filter((request) => request.method !== "GET"),

    /** Changes an issue or a pull request, and its `updated_at`. */
    edit(number, fields = {}) {
      const issue = found(github.issue(number));
      if (fields.state && fields.state !== issue.state) issue.closed_at = fields.state === "closed" ? now() : null;
      return Object.assign(issue, fields, { updated_at: now() });
    },
    addIssue: (fields = {}) =>
      add(github.issues, { ...blank(), title: `Issue ${nextNumber()}`, labels: ["pipeline"], ...fields }),
    /** `head` and `base` are branch names. */
    addPull: (fields = {}) =>
      add(github.pulls, { ...blank(), title: "A change", head: "topic", base: "main", draft: false, ...fields }),
    addComment(number, body, user = "maintainer") {
      github.edit(number);
      return add(github.comments, { issue: Number(number), body, user });
    },
    addMilestone: (title) => add(github.milestones, { number: github.milestones.length + 1, title, state: "open" }),
    addReview(number, fields) {
      const commit_id = github.tip(github.edit(number).head);
      const review = { pull: Number(number), state: "COMMENTED", body: "", commit_id, submitted_at: now() };
      return add(github.reviews, { ...review, ...fields });
    },
    addReviewComment(number, fields) {
      const commit_id = github.tip(github.edit(number).head);
      return add(github.reviewComments, { pull: Number(number), path: "README.md", line: 1, commit_id, ...fields });
    },
    addCheckRun(head_sha, { log, ...fields } = {}) {
      const usual = { name: "ci", status: "completed", conclusion: "success", app: { slug: "github-actions" } };
      const run = add(github.checkRuns, { head_sha, ...usual, output: { title: null, summary: null }, ...fields });
      if (log !== undefined) github.jobLogs[run.id] = log;
      return run;
    },
    addStatus: (sha, fields = {}) => add(github.statuses, { sha, context: "ci", state: "success", ...fields }),

    /** `pattern` is matched against "METHOD /path". The request takes effect, and is answered with a 502. */
    failAfter: (pattern, times = 1) => github.faults.push({ pattern, times, after: true, status: 502 }),
    /** The request is refused, and takes no effect. */
    failBefore: (pattern, status = 502, times = 1) => github.faults.push({ pattern, times, status }),
    rateLimit(pattern = /./, { times = 1, seconds = 1 } = {}) {
      const message = "You have exceeded a secondary rate limit.";
      github.faults.push({ pattern, times, status: 403, message, headers: { "retry-after": String(seconds) } });
    },
  };
  return github;
}

const identity = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "GitHub",
  GIT_AUTHOR_EMAIL: "noreply@localhost",
  GIT_COMMITTER_NAME: "GitHub",
  GIT_COMMITTER_EMAIL: "noreply@localhost",
};
