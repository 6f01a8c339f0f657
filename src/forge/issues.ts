import { LRUCache } from "lru-cache";
import { Outage } from "../errors.ts";
import { capped } from "../limits.ts";
import { type Adapter, type IssueRow, issueRoute, type Written } from "./adapter.ts";
import { type Client, mostCached } from "./client.ts";
import { absent } from "./connection.ts";
import { filterComments, filterIssue } from "./filter.ts";
import { type Forge, type ForgeIssue, hasLabel } from "./forge.ts";
import { marker, withoutMentionsOrKeywords } from "./text.ts";

const longestComment = 60_000;
const longestLag = 120_000;

/** The issues and comments of any forge. */
export function issuesOf(
  client: Client,
  adapter: Adapter,
  { name, isAllowed }: Pick<Forge, "name" | "isAllowed">,
): Pick<Forge, "openIssues" | "issue" | "fileIssue" | "comments" | "comment"> {
  /** Comments that were sent lately with no answer, and so may exist without being listed yet. */
  const unanswered = new LRUCache<string, true>({ max: mostCached, ttl: longestLag });

  const toIssue = async (row: IssueRow): Promise<ForgeIssue> => ({
    ...(await filterIssue(row, isAllowed)),
    blockers: () => adapter.blockers(row),
  });
  const commentRows = (issue_number: number): Promise<Written[]> =>
    client.readAll(`GET ${issueRoute}/comments`, { issue_number });

  return {
    async openIssues(label) {
      // An issue that is filed between two pages can make another appear on both.
      const rows = new Map((await adapter.issueRows(label)).map((row) => [row.number, row]));
      const issues: ForgeIssue[] = [];
      for (const row of rows.values()) issues.push(await toIssue(row));
      return issues.filter((issue) => label === "" || hasLabel(issue, label)).sort((a, b) => a.number - b.number);
    },

    async issue(issue_number) {
      const row = await client.read<IssueRow>(`GET ${issueRoute}`, { issue_number }).catch(absent(undefined));
      // A transferred issue answers from its new home, under another number.
      return row?.number === issue_number ? toIssue(row) : undefined;
    },

    async fileIssue(issue) {
      const row = await adapter.fileRow(issue);
      return row && toIssue(row);
    },

    comments: async (number) => filterComments(await commentRows(number).catch(absent([])), isAllowed),

    async comment(issue_number, key, text) {
      const sending = `${issue_number} ${key}`;
      const listed = await commentRows(issue_number);
      if (!(await filterComments(listed, isAllowed)).some((comment) => comment.key === key)) {
        if (unanswered.has(sending)) {
          const { comments } = await client.read<{ comments: number }>(`GET ${issueRoute}`, { issue_number });
          if (comments > listed.length)
            throw new Outage(`${name}'s list of the comments on #${issue_number} is behind`);
        }
        unanswered.set(sending, true);
        await client.write({
          what: `comment on #${issue_number}: ${text.split("\n")[0]}`,
          route: `POST ${issueRoute}/comments`,
          params: {
            issue_number,
            body: `${capped(withoutMentionsOrKeywords(text), longestComment)}\n\n${marker(key)}`,
          },
        });
      }
      unanswered.delete(sending);
    },
  };
}
