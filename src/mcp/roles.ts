import { readdirSync } from "node:fs";
import { clientFor } from "../api/client.ts";
import type { Status } from "../api/shapes.ts";
import { commandsFor, toolsFor } from "../api/table.ts";
import { forModel } from "../api/worker-call.ts";
import { shadow } from "../core/steps/assign.ts";
import { Mistake } from "../errors.ts";
import { type Paths, packageFile } from "../paths.ts";
import { loadProfile } from "../profile/load.ts";
import { assistants } from "../rules.ts";
import type { View } from "../views/model.ts";
import { withActions } from "../views/view.ts";
import type { Toolset } from "./server.ts";
import { workerTools } from "./worker.ts";

export type Asked = { role: string; worker?: string };

/** What a role is served. Every worker has the same list, and the supervisor decides what its assignment may call. */
export function toolsetFor({ role, worker }: Asked, paths: () => Paths, view: View): Promise<Toolset> | Toolset {
  if (worker === undefined && assistants.some((one) => one.role === role)) return assistantTools(role, paths, view);
  // A worker's role was checked with its profile.
  const known = worker === undefined ? [...new Set([...builtInRoles(), ...profileRoles(paths)])] : [role];
  if (!known.includes(role)) throw new Mistake(`--role: expected one of ${known.join(", ")}, got ${role}.`);
  return workerTools(worker);
}

const assistantTools = (role: string, paths: () => Paths, view: View): Toolset => ({
  tools: toolsFor("assistant").map((tool) => ({
    ...tool,
    async call(input) {
      const output = await clientFor(paths(), { kind: "assistant", role }).call(tool.name, input as never);
      const shown = tool.name === "status" ? withActions(output as Status, view, commandsFor("assistant")) : output;
      return [{ type: "text", text: forModel(shown) }];
    },
  })),
});

const builtInRoles = (): string[] => [
  ...readdirSync(packageFile("pi-agent/prompts")).flatMap((file) => file.match(/^(?!system).+(?=\.md$)/) ?? []),
  shadow,
];

function profileRoles(paths: () => Paths): string[] {
  try {
    return Object.keys(loadProfile(paths().profile).roles);
  } catch (error) {
    // The built-in roles need no project.
    if (error instanceof Mistake) return [];
    throw error;
  }
}
