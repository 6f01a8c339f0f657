import type { GitHub } from "../../tracker/github/api.ts";
import { isMarked } from "../../tracker/github/text.ts";
import type { Remark } from "./events.ts";

type Written = { id: number; body: string | null; user: { login: string } | null };
type Review = Written & { state: string };
type LineComment = Written & { path: string; line?: number | null; pull_request_review_id?: number | null };

/** What allowed users ask for in review. Nobody else's text leaves this function. */
export async function readRemarks(github: GitHub, number: number): Promise<Remark[]> {
  const params = { pull_number: number };
  const [reviews, comments] = await Promise.all([
    github.readAll<Review>("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", params),
    github.readAll<LineComment>("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", params),
  ]);
  const unsent = new Set(reviews.filter(({ state }) => state === "PENDING").map(({ id }) => id));
  const candidates = [
    ...reviews
      .filter(({ state }) => state === "COMMENTED" || state === "CHANGES_REQUESTED")
      .map((review) => ({ ...review, kind: "review", where: "" })),
    ...comments
      .filter((comment) => !unsent.has(comment.pull_request_review_id ?? 0))
      .map((comment) => ({
        ...comment,
        kind: "comment",
        where: ` on ${comment.path}${comment.line ? `:${comment.line}` : ""}`,
      })),
  ];
  const remarks: Remark[] = [];
  for (const { id, kind, where, body, user } of candidates) {
    if (body?.trim() && !isMarked(body) && (await github.isAllowed(user?.login)))
      remarks.push({ id: `${kind} ${id}`, text: `${user?.login}${where}: ${body.trim()}` });
  }
  return remarks;
}
