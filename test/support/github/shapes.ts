/** A record as the API gives it: its user is an object, or null for a deleted account. */
export const authored = (record) => ({
  ...record,
  user: record.user === null ? null : { login: record.user, type: "User" },
  // What GitHub says of a private member, whatever their rights.
  author_association: "NONE",
});

export const labelShapes = (issue) => issue.labels.map((name) => ({ name }));

export function milestoneShape(github, milestone) {
  const count = (state) =>
    github.issues.filter((issue) => issue.milestone === milestone.title && issue.state === state).length;
  return { ...milestone, open_issues: count("open"), closed_issues: count("closed") };
}

export function issueShape(github, issue) {
  const { head, base: _base, computed: _computed, merge_commit_sha: _merge, ...fields } = authored(issue);
  const milestone = github.milestones.find(({ title }) => title === issue.milestone);
  const states = (numbers = []) => numbers.map((number) => github.issue(number).state);
  const [children, blockers] = [states(github.subIssues[issue.number]), states(github.blockedBy[issue.number])];
  const closed = (list) => list.filter((state) => state === "closed").length;
  return {
    ...fields,
    node_id: `node-${issue.id}`,
    html_url: `${github.url}/${github.repo}/${head ? "pull" : "issues"}/${issue.number}`,
    labels: labelShapes(issue),
    milestone: milestone ? milestoneShape(github, milestone) : null,
    comments: github.commentsOn(issue.number).length,
    ...(head && { pull_request: { merged_at: issue.merged_at ?? null } }),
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
