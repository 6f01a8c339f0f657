import { messageOf, Refusal } from "../errors.ts";
import { isOn, setting } from "./config.ts";
import { line } from "./git.ts";
import type { Repository } from "./repository.ts";

type Variables = Record<string, string>;

/** A signing program that takes longer is waiting for a person. */
const signingTimeout = 15_000;

/** With no terminal or display, GPG fails at once where it would have asked for a passphrase. */
const noPinentry = { GPG_TTY: "/no-terminal", DISPLAY: "", WAYLAND_DISPLAY: "" };

export const signs = ({ config }: Repository): boolean => isOn(config, "commit.gpgsign");

const commitTree = (tree: string, parents: string[]): string[] => [
  "commit-tree",
  tree,
  ...parents.flatMap((parent) => ["-p", parent]),
];

/** A commit that is never pushed, and so needs no signature. */
export const scratchCommit = (
  repository: Repository,
  tree: string,
  parents: string[],
  message: string,
  env = repository.identity,
): Promise<string> => line(repository.git(commitTree(tree, parents), { env, input: message }));

/** A commit that may be pushed. It is signed as it is made, so the one that is checked is the one that lands. */
export async function commit(
  repository: Repository,
  tree: string,
  parents: string[],
  message: string,
  env = repository.identity,
): Promise<string> {
  if (!signs(repository)) return scratchCommit(repository, tree, parents, message, env);
  const signal = AbortSignal.timeout(signingTimeout);
  try {
    const options = { env: { ...env, ...noPinentry }, input: message, signal };
    return await line(repository.git([...commitTree(tree, parents), "--gpg-sign"], options));
  } catch (error) {
    const key = setting(repository.config, "user.signingkey") ?? env.GIT_COMMITTER_EMAIL;
    const cause = signal.aborted ? "The signing program did not answer." : messageOf(error);
    const advice = "If it wants a passphrase, unlock it in gpg-agent or ssh-agent, or use a key that has none.";
    throw new Refusal(`commit.gpgsign is on, but the key ${key} did not sign. ${advice}\n${cause}`);
  }
}

/** A commit whose dates `env` fixes, so that making it again gives the same id. Signatures differ, so the first is kept. */
export async function repeatableCommit(
  repository: Repository,
  tree: string,
  parents: string[],
  message: string,
  env: Variables,
): Promise<string> {
  const unsigned = await scratchCommit(repository, tree, parents, message, env);
  if (!signs(repository)) return unsigned;
  const ref = `refs/signed/${unsigned}`;
  const kept = (): Promise<string> => line(repository.git(["for-each-ref", "--format=%(objectname)", ref]));
  if (!(await kept())) {
    const signed = await commit(repository, tree, parents, message, env);
    await repository.git(["update-ref", ref, signed, ""]).catch(async (error: unknown) => {
      if (!(await kept())) throw error;
    });
  }
  return kept();
}
