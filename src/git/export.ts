import { removeTree } from "../checks/clean-tree.ts";
import type { Project } from "../project.ts";
import { type Git, line } from "./git.ts";
import { submoduleFunctions } from "./scripts.ts";
import { cloneInto, inTree } from "./trees.ts";

/**
 * Recreates a tree as a self-contained checkout of one commit, so that it can be sent to a host.
 * `git archive` would not do: attributes in the commit can make it leave files out, or rewrite them.
 */
export async function exportCommit(project: Project, tree: string, sha: string): Promise<void> {
  await removeTree(project, tree);
  const [oldest] = await Promise.all([oldestNeeded(project.mirror.git, sha), cloneInto(project, tree, sha)]);
  const script = `${submoduleFunctions}
    # Keeps the history back to one commit, and its tags. The paths of this machine go.
    stand_alone() {
      oldest=\${1:-$(git rev-parse HEAD)}
      git for-each-ref --format='delete %(refname)' --no-merged HEAD refs/tags | git update-ref --stdin
      git for-each-ref --format='delete %(refname)' --no-contains "$oldest" refs/tags | git update-ref --stdin
      git for-each-ref --format='delete %(refname)' refs/remotes | git update-ref --stdin
      git checkout --quiet --detach
      echo "$oldest" >> .git/shallow
      git repack -q -a -d
      rm -rf .git/objects/info/alternates .git/logs .git/lfs
      git config --local --name-only --get-regexp '\\.url$' | while IFS= read -r key; do git config --unset "$key"; done
    }
    in_submodules stand_alone
    stand_alone "$1"`;
  await inTree(project, tree, script, { args: [oldest] });
}

/** How far back the history must go for `git describe` to say the same as in a full clone. */
async function oldestNeeded(git: Git, sha: string): Promise<string> {
  const nearest = (...flags: string[]): Promise<string> =>
    line(git(["describe", "--always", "--abbrev=0", ...flags, sha]));
  const tags = (await Promise.all([nearest(), nearest("--tags")])).filter((tag) => tag !== sha);
  if (tags.length === 0) return sha;
  const refs = tags.map((tag) => `refs/tags/${tag}`);
  const since = await git(["rev-list", "--boundary", sha, `^${refs[0]}`]);
  const edges = since.split("\n").flatMap((row) => (row.startsWith("-") ? row.slice(1) : []));
  return (await line(git(["merge-base", "--octopus", ...refs, ...edges], { okay: [1] }))) || sha;
}
