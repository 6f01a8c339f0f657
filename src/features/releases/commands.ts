import * as z from "zod";
import { type Command, decides } from "../../api/commands.ts";
import type { FeatureCommands, Handlers } from "../../api/host.ts";
import { baseName, entryOfType } from "../../core/lookup.ts";
import { Refusal } from "../../errors.ts";
import { releaseStatus } from "./status.ts";

const table = {
  release: {
    ...decides,
    summary: "Build and scan the base's commit, then ask before publishing it",
    input: z.strictObject({
      name: z
        .string()
        .regex(/^\w[\w.+-]{0,99}$/, 'expected a name such as "1.4.0": up to 100 letters, digits and ._+-'),
    }),
  },
} satisfies Record<string, Command>;

declare module "../../api/commands.ts" {
  interface CommandTable extends Readonly<typeof table> {}
}

const handlers: Handlers<"release"> = {
  release(host, { name }) {
    const { state, profile, supervisor } = host;
    const targets = profile.targets.filter(({ on }) => on === "release");
    if (targets.length === 0) throw new Refusal('The profile has no [[targets]] with on = "release".');
    const [open, entry] = [state.release, entryOfType(state, "release")];
    if (open && !entry) throw new Refusal(`The release ${open.name} is under way. \`pipeline status\` shows how far.`);
    if (open && (open.name !== name || open.approved))
      throw new Refusal(`The release ${open.name} waits for you. Answer ${entry?.id} first.`);
    if (state.released.includes(name)) throw new Refusal(`${name} has been released already. Choose another name.`);
    host.append([{ type: "release.asked", name }]);
    const when = !supervisor
      ? "starts after `pipeline up`"
      : state.paused
        ? "starts after `pipeline resume`"
        : "has started";
    const yes = targets.some((target) => target.public) ? "; nothing is published until you say yes in the queue" : "";
    return { outcome: `the release ${name} of ${baseName(host)} ${when}${yes}` };
  },
};

export const commands: FeatureCommands = { table, handlers, status: releaseStatus };
