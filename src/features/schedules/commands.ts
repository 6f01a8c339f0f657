import * as z from "zod";
import { type Command, decides, reads } from "../../api/commands.ts";
import type { FeatureCommands, Handlers } from "../../api/host.ts";
import { membersOf } from "../../core/train/members.ts";
import { Refusal } from "../../errors.ts";
import { scheduleShape, schedulesOf } from "./status.ts";

const table = {
  schedule: {
    ...reads,
    summary: "List the schedule, with next times and last results",
    input: z.strictObject({}),
    output: z.array(scheduleShape),
  },
  "run-now": {
    ...decides,
    needs: "supervisor",
    summary: "Run an entry of the schedule now",
    input: z.strictObject({ name: z.string() }),
  },
} satisfies Record<string, Command>;

declare module "../../api/commands.ts" {
  interface CommandTable extends Readonly<typeof table> {}
}

const handlers: Handlers<keyof typeof table> = {
  schedule: schedulesOf,

  "run-now"(host, { name }) {
    const names = schedulesOf(host).map((entry) => entry.name);
    if (!names.includes(name)) {
      const others = names.length > 0 ? `There are: ${names.join(", ")}.` : "The profile has no [[schedule]].";
      throw new Refusal(`There is no schedule "${name}". ${others}`);
    }
    const isGate = !host.profile.schedule.some((entry) => entry.name === name);
    const where = isGate ? "on the candidate" : "in the jobs window";
    if (isGate && !host.state.train.round && membersOf(host.state).length === 0)
      throw new Refusal("The candidate is empty, so there is nothing to gate.");
    const isRunning = (): boolean => schedulesOf(host).some((one) => one.name === name && one.state === "running");
    if (isRunning()) throw new Refusal(`${name} is running already, ${where}.`);
    host.append([{ type: "schedule.asked", name }]);
    if (isRunning()) return { outcome: `${name} started, ${where}` };
    const until = host.state.paused ? "after `pipeline resume`" : "once no other run is going and the machine has room";
    return { outcome: `${name} will start ${until}` };
  },
};

export const commands: FeatureCommands = { table, handlers, status: (host) => ({ schedules: schedulesOf(host) }) };
