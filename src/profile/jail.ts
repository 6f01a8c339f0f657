import * as z from "zod";
import { hostList } from "./hosts.ts";
import { name, positive, text, texts } from "./values.ts";

export const jailSchema = z.strictObject({
  kind: z
    .enum(["auto", "bubblewrap", "sandbox-runtime", "off"])
    .default("auto")
    .describe("`auto` is bubblewrap on Linux and sandbox-runtime on macOS. With `off`, workers' commands run as you."),
  network: z
    .array(z.enum(["setup", "coder", "checks", "reviewer"]))
    .default(["setup", "coder"])
    .describe("Which of `setup`, `coder`, `checks` and `reviewer` have the network."),
  hosts: hostList
    .optional()
    .describe("The only hosts that those with the network can reach: `host`, `*.host` or `host:port`. Default: any."),
  role_hosts: z
    .record(name, hostList)
    .optional()
    .describe("A list in place of `hosts` for a role, `setup` or `checks`, which then needs no entry in `network`."),
  memory_mb: positive.optional().describe("The memory that one command may use, with all that it starts."),
  processes: positive.optional().describe("How many processes one command may have at once."),
  readable: texts.describe("More paths that can be read."),
  caches: texts.describe("Folders that all trees share and can write to. Reviewers only read them."),
  env: z
    .array(z.string().regex(/^[A-Za-z_]\w*(=|$)/, 'expected "NAME" or "NAME=value"'))
    .default([])
    .describe("More variables: `NAME` passes yours on, and `NAME=value` sets one."),
  copy: z
    .array(
      text.refine(
        (path) => !/(^|\/)(\.{0,2}|\.git)(\/|$)|\n/.test(path),
        'expected a path inside the repository, such as ".env.test"',
      ),
    )
    .default([])
    .describe("Ignored files of your checkout to copy into every tree. They stay out of commits."),
});
