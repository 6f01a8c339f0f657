/** A record as the API gives it: its user is an object, or null for a deleted account. */
export const authored = (record) => ({
  ...without(record, "pull"),
  user: record.user === null ? null : { login: record.user, type: "User" },
  // What GitHub says of a private member, whatever their rights.
  author_association: "NONE",
});

export const labelShapes = (issue) => issue.labels.map((name) => ({ name }));

export function milestoneShape(github, milestone) {
  const count = (state) =>
    github.issues.filter((issue) => issue.milestone === milestone.title && issue.state === state).length;
  return { ...without(milestone, "user"), open_issues: count("open"), closed_issues: count("closed") };
}

/** What an issue and a pull request both have. */
export function sharedShape(github, issue) {
  const milestone = github.milestones.find(({ title }) => title === issue.milestone);
  const fields = ["id", "number", "title", "body", "state", "draft", "user", "created_at", "updated_at", "closed_at"];
  return {
    ...authored(only(issue, ...fields)),
    node_id: `node-${issue.id}`,
    html_url: `${github.url}/${github.repo}/${issue.head ? "pull" : "issues"}/${issue.number}`,
    labels: labelShapes(issue),
    milestone: milestone ? milestoneShape(github, milestone) : null,
  };
}

export function issueShape(github, issue) {
  const states = (numbers = []) => numbers.map((number) => github.issue(number).state);
  const [children, blockers] = [states(github.subIssues[issue.number]), states(github.blockedBy[issue.number])];
  const closed = (list) => list.filter((state) => state === "closed").length;
  return {
    ...sharedShape(github, issue),
    ...only(issue, "state_reason"),
    repository_url: `${github.url}/repos/${github.repo}`,
    comments: github.commentsOn(issue.number).length,
    ...(issue.head && { pull_request: only(issue, "merged_at") }),
    ...(github.has.subIssues && { sub_issues_summary: { total: children.length, completed: closed(children) } }),
    ...(github.has.dependencies && {
      issue_dependencies_summary: { blocked_by: blockers.length - closed(blockers), total_blocked_by: blockers.length },
    }),
  };
}

/** Applies `state`, `since`, `sort` and `direction`, which most lists share. */
export function listed(records, query, { state, direction }) {
  const [wanted, field] = [query.state ?? state, query.sort === "updated" ? "updated_at" : "created_at"];
  const list = records
    .filter((record) => wanted === "all" || record.state === wanted)
    .filter((record) => !query.since || Date.parse(record.updated_at) >= Date.parse(query.since))
    .toSorted((a, b) => a[field].localeCompare(b[field]) || a.id - b.id);
  return (query.direction ?? direction) === "desc" ? list.toReversed() : list;
}

export const newestOpen = { state: "open", direction: "desc" };
export const oldestFirst = { state: "all", direction: "asc" };
export const only = (body, ...names) => Object.fromEntries(Object.entries(body).filter(([key]) => names.includes(key)));
export const without = (record, ...names) =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !names.includes(key)));
