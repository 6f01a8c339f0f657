import * as z from "zod";
import { isCron, isZone } from "../core/timers/cron.ts";
import { triggers } from "../core/timers/triggers.ts";
import { duration, name, text } from "./values.ts";

export const timing = {
  cron: text
    .refine(isCron, 'expected a cron time such as "30 2 * * *", without L, W or #')
    .optional()
    .describe("When it runs, such as `30 2 * * *`."),
  zone: text
    .refine(isZone, 'expected a time zone such as "Europe/London"')
    .optional()
    .describe("The time zone of `cron`. Default: the machine's."),
};

export const host = text.regex(/^[^\s-]\S*$/, 'expected a host such as "me@build"').optional();

const entry = z
  .strictObject({
    name: name.describe("What the entry is called."),
    ...timing,
    on: z.enum(triggers).optional().describe("The event that runs it, in place of `cron`."),
    run: text.describe("Its command. It runs as you, outside the jail, in the profile's folder."),
    timeout: duration.prefault("30m").describe("How long one run may take."),
    host: host.describe("Runs the command there, through ssh."),
  })
  .refine(({ cron, on }) => !cron !== !on, "expected either cron or on")
  .refine(({ cron, zone }) => cron || !zone, "expected zone only beside cron");

export const withOwnNames = <Entry extends z.ZodType<{ name: string }>>(each: Entry): z.ZodDefault<z.ZodArray<Entry>> =>
  z
    .array(each)
    .superRefine((entries, context) => {
      for (const [index, { name: input }] of entries.entries()) {
        if (entries.findIndex((other) => other.name === input) < index)
          context.addIssue({ code: "custom", path: [index, "name"], input, message: "expected a name of its own" });
      }
    })
    .default([]);

export const scheduleSchema = withOwnNames(entry);
