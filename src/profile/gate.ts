import * as z from "zod";
import { host, timing, withOwnNames } from "./schedule.ts";
import { duration, name, text, texts } from "./values.ts";

const part = z.strictObject({
  name: name.describe("What the part is called."),
  run: text.describe("Its command."),
  timeout: duration.prefault("2h").describe("How long it may run."),
});

export const gateSchema = z
  .strictObject({
    cron: timing.cron.describe('When the candidate is gated, with `run.land = "candidate"`. Default: `0 2 * * *`.'),
    zone: timing.zone,
    on: z.enum(["idle"]).optional().describe("Gates whenever work has run out, in place of `cron`."),
    host: host.describe("Runs the gate there, through ssh and with no jail."),
    parts: withOwnNames(part).describe("What the gate runs after the profile's checks, in order."),
  })
  .refine(({ cron, zone, on }) => !on || !(cron || zone), "expected either cron or on")
  .prefault({});

const target = z
  .strictObject({
    name: name.describe("What the target is called."),
    run: text.describe("Its command, run in a clean checkout."),
    on: z.enum(["push", "release"]).default("push").describe("Whether it runs after each push, or for a release."),
    public: z.boolean().default(false).describe("It publishes a release, so it waits for the scan and for your yes."),
    jail: z.boolean().optional().describe("With `false`, it runs as you. Default: `true`, unless it is public."),
    host: host.describe("Runs it there, through ssh and with no jail."),
    timeout: duration.prefault("1h").describe("How long it may run."),
  })
  .refine((target) => !target.public || target.on === "release", 'expected on = "release" beside public')
  .refine(({ jail, host }) => !jail || !host, "expected no jail beside host, since there is none there");

export const targetsSchema = withOwnNames(target);

export const releaseSchema = z
  .strictObject({ private: texts.describe("Globs of files that stop a release, whether committed or built.") })
  .prefault({});

export type Part = z.output<typeof part>;
export type Target = z.output<typeof target>;
