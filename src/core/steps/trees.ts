import type { State } from "../state.ts";

export const itemOfTree = (tree: string): string | undefined => /^item-([^.]+)/.exec(tree)?.[1];

/** The first throwaway tree of a kind that nothing is using. They are reused, to save running set-up again. */
export function freeTree(state: State, kind: string): string {
  const users = [...Object.values(state.assignments), ...Object.values(state.effects)];
  const used = new Set(users.map((user) => ("tree" in user ? user.tree : null)));
  let number = 1;
  while (used.has(`${kind}-${number}`)) number += 1;
  return `${kind}-${number}`;
}
