import { stripVTControlCharacters } from "node:util";
import { capped } from "../../limits.ts";
import { type GitHub, Rejection } from "../../tracker/github/api.ts";
import type { Ci } from "./events.ts";

type CheckRun = {
  id: number;
  name: string;
  status: string;
  conclusion: string | null;
  app?: { slug?: string } | null;
  check_suite?: { id: number } | null;
  output?: { title: string | null; summary: string | null };
};
type Status = { context: string; state: string; description?: string | null };

/** A check run or a commit status. `job` is set if GitHub Actions has its log. */
type Result = { name: string; state: Ci["state"]; said: string; job?: number };

const mostLog = 10_000;

export async function readCi(github: GitHub, sha: string): Promise<Ci> {
  const results = await resultsOn(github, sha);
  for (const state of ["red", "pending", "green"] as const) {
    const names = results.filter((result) => result.state === state).map(({ name }) => name);
    if (names.length > 0) return { sha, state, names: names.toSorted() };
  }
  return { sha, state: "none", names: [] };
}

/** What each failed check has to say. */
export async function failureLogs(github: GitHub, sha: string): Promise<string> {
  const failed = (await resultsOn(github, sha)).filter(({ state }) => state === "red");
  const shown = failed.slice(0, 5);
  const logs = await Promise.all(
    shown.map(async ({ name, said, job }) => {
      const log = (job && (await jobLog(github, job))) || said || "It gives no log.";
      return `${name} failed:\n${capped(log, Math.floor(mostLog / shown.length))}`;
    }),
  );
  return [...logs, ...failed.slice(shown.length).map(({ name }) => `${name} failed too.`)].join("\n\n");
}

async function resultsOn(github: GitHub, ref: string): Promise<Result[]> {
  const [runs, statuses] = await Promise.all([
    github.readAll<CheckRun>("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", { ref, filter: "latest" }),
    github.readAll<Status>("GET /repos/{owner}/{repo}/commits/{ref}/status", { ref }),
  ]);
  return [
    ...runs.filter((run) => !runs.some((other) => replaces(other, run))).map(ofRun),
    ...statuses.map(({ context, state, description }): Result => {
      const known = state === "success" ? "green" : "red";
      return { name: context, state: state === "pending" ? "pending" : known, said: description ?? "" };
    }),
  ];
}

/** Two workflows may each have a job of one name, so a result gives way only within its own suite, unless it was cancelled. */
const replaces = (newer: CheckRun, older: CheckRun): boolean =>
  newer.id > older.id &&
  newer.name === older.name &&
  (newer.check_suite?.id === older.check_suite?.id || older.conclusion === "cancelled");

function ofRun({ id, name, status, conclusion, app, output }: CheckRun): Result {
  const said = [output?.title, output?.summary].filter(Boolean).join("\n");
  if (status !== "completed") return { name, state: "pending", said };
  if (conclusion === "skipped") return { name, state: "none", said };
  if (conclusion === "success" || conclusion === "neutral") return { name, state: "green", said };
  // These say nothing about the code, so a coder could do nothing with them.
  if (conclusion === "cancelled" || conclusion === "stale" || conclusion === "action_required")
    return { name: `${name} (${conclusion.replace("_", " ")}; run it again)`, state: "pending", said };
  return { name, state: "red", said, job: app?.slug === "github-actions" ? id : undefined };
}

/** A job's log up to its last error, without the time that starts each line. Logs expire, and need a permission. */
async function jobLog(github: GitHub, job: number): Promise<string> {
  try {
    const data = await github.read<string | ArrayBuffer>("GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs", {
      job_id: job,
    });
    const text = data instanceof ArrayBuffer ? new TextDecoder().decode(data) : data;
    const lines = stripVTControlCharacters(text)
      .replaceAll(/^\uFEFF?\d{4}-\S+Z /gm, "")
      .split("\n");
    const end = lines.findLastIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
    return lines.slice(0, end).slice(-200).join("\n").trim();
  } catch (error) {
    if (error instanceof Rejection) return "";
    throw error;
  }
}
