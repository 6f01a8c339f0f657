import { without } from "./shapes.ts";
import { found, refuse } from "./state.ts";

const latest = (records, key) => [...new Map(records.map((record) => [record[key], record])).values()];
export const runsOn = (github, sha) =>
  latest(
    github.checkRuns.filter((run) => run.head_sha === sha),
    "name",
  );
export const statusesOn = (github, sha) =>
  latest(
    github.statuses.filter((status) => status.sha === sha),
    "context",
  );

export function checkRoutes(github) {
  const commit = ({ ref }) => (/^[0-9a-f]{40}$/.test(ref) ? ref : found(github.tip(ref)));
  return {
    "GET ~/commits/:ref/check-runs": ({ params }) => {
      const check_runs = runsOn(github, commit(params)).map((run) => without(run, "user", "created_at", "updated_at"));
      return { total_count: check_runs.length, check_runs };
    },
    "GET ~/commits/:ref/status": ({ params }) => {
      const statuses = statusesOn(github, commit(params)).map((status) => without(status, "user", "sha"));
      const any = (...states) => statuses.some(({ state }) => states.includes(state));
      const unfailed = any("pending") || statuses.length === 0 ? "pending" : "success";
      return { state: any("failure", "error") ? "failure" : unfailed, total_count: statuses.length, statuses };
    },
    "GET ~/actions/jobs/:id/logs": ({ params: { id } }) => {
      found(github.jobLogs[id]);
      refuse(302, "Found", { location: `${github.url}/downloads/${id}` });
    },
    "GET /downloads/:id": ({ params }) => github.jobLogs[params.id],
  };
}
