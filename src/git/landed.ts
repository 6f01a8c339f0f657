import { join } from "node:path";
import type { LostCommit } from "../core/evidence.ts";
import { identityOf } from "../files.ts";
import { describe } from "./changes.ts";
import { copyFinder } from "./copies.ts";
import { line } from "./git.ts";
import type { Mirror } from "./mirror.ts";

// `refs/landed/<sha>-<item>` points to a commit that landed, or to the copy that a squash or a rebase made of it.
// `refs/replaced/<sha>-<item>` keeps one that was copied, landed again or left out.

export type Landed = { item: string; sha: string };

export type LandedRecord = {
  /** Gives a ref to each commit that has none yet. */
  keep(commits: Landed[]): Promise<void>;
  /** The kept commits that none of some tips holds in any form, oldest first. Call it for one fetch at a time. */
  findLost(search: Search): Promise<LostCommit[]>;
};

/** `formerBase` is the base's tip at the fetch before. */
type Search = { tips: string[]; formerBase?: string; isDealtWith(commit: Landed): boolean };

/** `holder` is what the ref points to. */
type Row = Landed & { holder: string };

const nameOf = ({ item, sha }: Landed): string => `${sha}-${item}`;
const refOf = (commit: Landed): string => `refs/landed/${nameOf(commit)}`;
const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);

const records = new WeakMap<Mirror, { folder: string; record: LandedRecord }>();

/** What a record remembers is void if the mirror has been removed and made again. */
export function landedRecordOf(mirror: Mirror): LandedRecord {
  const folder = identityOf(join(mirror.folder, "objects"));
  const known = records.get(mirror);
  const record = known?.folder === folder ? known.record : newRecord(mirror);
  records.set(mirror, { folder, record });
  return record;
}

function newRecord(mirror: Mirror): LandedRecord {
  const { git } = mirror;
  let kept: Set<string> | undefined;
  let added: string[] = [];
  let last: { tips: string[]; lost: Map<string, LostCommit> } | undefined;

  async function keep(commits: Landed[]): Promise<void> {
    if (commits.length === 0) return;
    kept ??= await keptCommits(mirror);
    const fresh = commits.filter((commit) => !kept?.has(nameOf(commit)));
    // A commit that a forge made may not have been fetched yet.
    const missing = await missingCommits(
      mirror,
      fresh.map(({ sha }) => sha),
    );
    const present = fresh.filter(({ sha }) => !missing.includes(sha));
    if (present.length === 0) return;
    await git(["update-ref", "--stdin"], { input: present.map((one) => `update ${refOf(one)} ${one.sha}\n`).join("") });
    for (const commit of present) kept.add(nameOf(commit));
    added.push(...present.map(({ sha }) => sha));
  }

  /** While branches only move forward, this is all that a fetch costs, however much has landed. */
  async function isAllStillThere(tips: string[], fresh: string[]): Promise<boolean> {
    if (!last || last.lost.size > 0) return false;
    const moved = [...last.tips, ...fresh].filter((sha) => !tips.includes(sha));
    const input = [...moved, ...tips.map((tip) => `^${tip}`), ""].join("\n");
    return moved.length === 0 || (await line(git(["rev-list", "--max-count=1", "--stdin"], { input }))) === "";
  }

  async function search({ tips, formerBase, isDealtWith }: Search): Promise<Map<string, LostCommit>> {
    const findCopy = copyFinder(mirror, tips, formerBase);
    const lost: LostCommit[] = [];
    for (const row of await unreachable(mirror, tips)) {
      const { item, sha, holder } = row;
      const replace = (update: string): Promise<string> =>
        git(["update-ref", "--stdin"], { input: `update refs/replaced/${nameOf(row)} ${sha}\n${update}\n` });
      const known = last?.lost.get(nameOf(row));
      // What was lost at the last search can only have come back in a commit that is new since.
      const copy = isDealtWith(row) ? undefined : await findCopy(sha, known ? (last?.tips ?? []) : []);
      const commit = isDealtWith(row) || copy ? undefined : (known ?? (await describeLost(mirror, item, sha)));
      if (commit) lost.push(commit);
      else await replace(copy ? `update ${refOf(row)} ${copy}` : `delete ${refOf(row)} ${holder}`);
    }
    return new Map(lost.reverse().map((commit) => [nameOf({ item: commit.item, sha: commit.change.head }), commit]));
  }

  return {
    keep,
    async findLost(wanted) {
      const fresh = [...added];
      const lost = (await isAllStillThere(wanted.tips, fresh)) ? new Map<string, LostCommit>() : await search(wanted);
      added = added.slice(fresh.length);
      last = { tips: wanted.tips, lost };
      return [...lost.values()];
    },
  };
}

async function keptCommits({ git }: Mirror): Promise<Set<string>> {
  const names = await git(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/landed", "refs/replaced"]);
  return new Set(linesOf(names));
}

/** Those of some commits that the mirror does not have. */
export async function missingCommits({ git }: Mirror, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const rows = await git.catFile(["--batch-check"], { input: `${commits.join("\n")}\n` });
  return linesOf(rows).flatMap((row) => /^(\S+) missing$/.exec(row)?.[1] ?? []);
}

/** The refs that no tip reaches, newest first. */
async function unreachable({ git }: Mirror, tips: string[]): Promise<Row[]> {
  const format = "--format=%(objectname) %(refname:lstrip=2)";
  const listed = await git(["for-each-ref", format, ...tips.map((tip) => `--no-merged=${tip}`), "refs/landed"]);
  const rows = [...listed.matchAll(/^(\w+) (\w+)-(.+)$/gm)].map(([, holder = "", sha = "", item = ""]) => ({
    holder,
    sha,
    item,
  }));
  if (rows.length < 2) return rows;
  const input = [...rows.map(({ sha }) => sha), ...tips.map((tip) => `^${tip}`), ""].join("\n");
  const order = linesOf(await git(["rev-list", "--date-order", "--stdin"], { input }));
  return rows.sort((a, b) => order.indexOf(a.sha) - order.indexOf(b.sha));
}

/** Gives nothing for a commit that changed no file. */
async function describeLost(mirror: Mirror, item: string, sha: string): Promise<LostCommit | undefined> {
  const [parents = "", subject = ""] = (await mirror.git(["log", "-1", "--format=%P%n%s", sha])).split("\n");
  const base = parents.split(" ")[0] as string;
  const change = await describe(mirror, base, sha);
  return change ? { item, subject, base, change } : undefined;
}
