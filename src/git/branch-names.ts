import { Refusal } from "../errors.ts";
import { type Config, setting } from "./config.ts";
import type { Repository } from "./repository.ts";

/** Refuses a branch that the user's own `git push` would send under another name, since we read it back by this one. */
export function refuseRenamed({ config, remote }: Repository, branch: string): void {
  const ref = `refs/heads/${branch}`;
  const found = remote.pushName && renaming(config, remote.pushName, ref);
  if (!found) return;
  throw new Refusal(
    `With your ${found.key}, git would push ${branch} to ${found.to}, so nothing is pushed to ${branch}. Set project.base to a branch that you push to, or give the remote's URL in project.remote to push there all the same.`,
  );
}

function renaming(config: Config, remote: string, ref: string): { key: string; to: string } | undefined {
  const key = `remote.${remote}.push`;
  const full = (name: string): string => (name === "HEAD" ? ref : name.replace(/^(?!refs\/)(heads\/)?/, "refs/heads/"));
  const specs = config.flatMap(([name, spec]) => {
    const [from = "", to = from] = spec.replace(/^\+/, "").split(":");
    return name === key && from ? { from: full(from), to: full(to) } : [];
  });
  if (specs.some(({ to }) => starIn(to, ref) !== undefined)) return undefined;
  for (const { from, to } of specs) {
    const star = starIn(from, ref);
    if (star !== undefined) return { key, to: to.replace("*", () => star) };
  }
  const upstream = setting(config, `branch.${ref.slice("refs/heads/".length)}.merge`) ?? ref;
  const followsUpstream = specs.length === 0 && /^(upstream|tracking)$/.test(setting(config, "push.default") ?? "");
  return followsUpstream && upstream !== ref ? { key: "push.default", to: upstream } : undefined;
}

/** What the `*` of one side of a refspec stands for in a ref, if that side matches it. */
function starIn(pattern: string, ref: string): string | undefined {
  const [start = "", end] = pattern.split("*");
  if (end === undefined) return pattern === ref ? "" : undefined;
  return ref.startsWith(start) && ref.endsWith(end) ? ref.slice(start.length, ref.length - end.length) : undefined;
}

/** Refuses a branch that cannot be made, since git keeps `a` and `a/b` apart as a disk does a file and a folder. */
export async function refuseClash({ git }: Repository, branch: string, advice: string): Promise<void> {
  const top = `refs/remotes/origin/${branch.split("/")[0]}`;
  const names = (await git(["for-each-ref", "--format=%(refname:lstrip=3)", top])).split("\n");
  const other = names.find((name) => name.startsWith(`${branch}/`) || branch.startsWith(`${name}/`));
  if (other) throw new Refusal(`The remote has a branch ${other}, so git cannot make ${branch}. ${advice}`);
}
