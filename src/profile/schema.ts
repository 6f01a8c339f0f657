import * as z from "zod";
import { checksSchema } from "./checks.ts";
import { gateSchema, releaseSchema, targetsSchema } from "./gate.ts";
import { jailSchema } from "./jail.ts";
import { providerSchema } from "./provider.ts";
import { scheduleSchema } from "./schedule.ts";
import { type Step, stepSchema } from "./steps.ts";
import { count, duration, model, name, positive, text, texts } from "./values.ts";

const table = z.strictObject;

const project = table({
  name: text.optional().describe("Names the tmux session. Default: the profile's folder."),
  remote: text.optional().describe("A remote's name, a URL or a path. Default: where your own git fetches and pushes."),
  base: text
    .optional()
    .describe(
      "The branch that work lands on. Made from the default branch if missing. Default: `integration`, or with pull requests the default branch.",
    ),
  allow_default_branch: z.boolean().default(false).describe("Lets work be pushed to the default branch."),
  workdir: text
    .optional()
    .describe(
      "The folder that commands run in, and that globs and `jail.copy` start from. Default: the repository's root, unless `checks.test` names only files beside the profile.",
    ),
  preset: name.default("lean").describe("The step list, unless the profile has `[[steps]]`."),
  practices: z
    .array(text)
    .default(["AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md"])
    .describe(
      "Files on the base whose rules every brief includes. `AGENTS.md` and `CLAUDE.md` are also read in folders.",
    ),
});

const tracker = table({
  kind: z.enum(["local", "github", "gitea"]).default("local").describe("Where issues live. Forgejo is `gitea` too."),
  dir: text.default(".pipeline/issues").describe("The folder of local issues."),
  repo: text
    .regex(/^[\w.-]+\/[\w.-]+$/, 'expected "<owner>/<name>"')
    .optional()
    .describe("The repository on the forge."),
  allowed_users: texts.describe(
    "Whose issues and comments count, if they can write to the repository. The token's account always does.",
  ),
  label: z.string().trim().default("pipeline").describe('The label of the issues to take. With `""`, all are taken.'),
  milestone: text.optional().describe("Takes only the issues of the milestone with this title."),
  skip_labels: texts.describe("Issues with one of these labels are left alone."),
  api_url: z
    .url({ protocol: /^https?$/ })
    .default("https://api.github.com")
    .describe("For GitHub Enterprise Server, `https://<host>/api/v3`. For Gitea, `https://<host>/api/v1`."),
  token_file: text
    .optional()
    .describe(
      "A file that holds the token. Default: `GITHUB_TOKEN`, `GH_TOKEN`, then `gh auth token`; for Gitea, `GITEA_TOKEN` or `FORGEJO_TOKEN`.",
    ),
  poll: duration.prefault("30s").describe("How often the forge is asked what has changed."),
  lease: duration.prefault("3h").describe("How long a claim on a forge's issue lasts unless it is renewed."),
  dry_run: z
    .boolean()
    .default(false)
    .describe("Prints each write to the forge's API instead of making it, and pushes nothing."),
}).superRefine(({ kind, repo, api_url }, context) => {
  const expect = (key: string, what: string): void =>
    context.addIssue({ code: "custom", path: [key], message: `expected "${what}", since kind is "${kind}"` });
  if (kind !== "local" && !repo) expect("repo", "<owner>/<name>");
  // Left at its default, the address would send the token to GitHub.
  if (kind === "gitea" && !/\/api\/v1\/*$/.test(api_url)) expect("api_url", "https://<host>/api/v1");
});

const run = table({
  coders: positive.default(1).describe("How many items are coded at once."),
  workers: positive.optional().describe("How many workers of all roles may be at work at once. Default: no limit."),
  stack: z
    .boolean()
    .default(true)
    .describe("Starts an item on its one open prerequisite, once that has passed its checks."),
  strict_files: z.boolean().default(false).describe("An item that names no files takes the whole repository."),
  retries: count.default(2).describe("How often red checks and NOT_READY, together, send an item back."),
  escalate: texts.describe(
    "Models or tiers that take over an item, in order, when its coder has used its attempts or its allowance.",
  ),
  auto_land: z.boolean().default(false).describe("Lands proven work without asking."),
  land: z.enum(["push", "pull-request", "candidate"]).default("push").describe("How work reaches the base."),
  ci: z.boolean().default(true).describe("Whether the project has CI. If so, a pull request with no checks waits."),
  ci_wait: duration
    .prefault("10m")
    .describe(
      "Where no check is required, how long a pull request or a train waits for those that ran on the base to start.",
    ),
  ci_optional: texts.describe(
    "Checks that ran on the base but are not waited for, such as a deployment. A red one still counts.",
  ),
  merge_as_admin: z
    .boolean()
    .default(false)
    .describe("Merges past branch protection, if the account may. CI must still pass."),
});

const commit = table({
  trailers: z
    .array(text.regex(/^[\w-]+: \S.*$/, 'expected a line such as "Refs: #{issue}"'))
    .default(["Issue: #{issue}", "Agent: {worker} ({model})"])
    .describe("The lines that end each commit's message. `{issue}`, `{worker}` and `{model}` are filled in."),
  sign_off: z.boolean().default(false).describe("Adds `Signed-off-by` with your name, as `git commit -s` does."),
  check: z.boolean().default(true).describe("Has your `commit-msg` hook, or commitlint, check each message."),
});

const budget = table({
  worker_usd: z.number().positive().default(5).describe("The cap on one worker's spend on one item."),
  daily_usd: z.number().min(0).default(25).describe("The cap on a local day's spend."),
  tokens_per_hour: positive.optional().describe("A limit over all workers. Cache reads do not count."),
  unpriced_turns: positive.default(200).describe("Stands in for `worker_usd` with a model that has no price."),
  item_usd: z.number().positive().default(15).describe("An item that costs more in all is flagged."),
  item_turns: positive.default(400).describe("An item that takes more model calls in all is flagged."),
});

const watchdog = table({
  ring: duration.prefault("30s").describe("How long an idle worker has to log a message before it is sent again."),
  step: duration.prefault("1h").describe("How long one piece of work on an item may take before it is flagged."),
  silence: duration.prefault("10m").describe("How long a worker may log nothing, outside a tool call."),
  tool: duration.prefault("30m").describe("How long one tool call may run."),
  backoff: duration.prefault("2s").describe("The first delay after a model call fails. It doubles each time."),
  context: z.number().gt(0).max(1).default(0.8).describe("The share of its context at which a worker hands over."),
  question: duration
    .prefault("1h")
    .describe("How long before a question is raised again, and again before it is set aside."),
  warm_up: duration
    .prefault("20s")
    .describe("How long new workers wait for the first one's reply, which fills the prompt cache."),
  park: duration.prefault("30m").describe("How long a worker with nothing to do keeps its window."),
});

const labels = (...usual: string[]) => z.array(text.toLowerCase()).default(usual);

const order = table({
  bug_labels: labels("bug").describe("Labels that make an issue a bug."),
  urgent_labels: labels("urgent").describe("Labels that put a bug ahead of every milestone."),
  priority_labels: labels("p0", "priority:high", "p1", "priority:medium", "p2").describe(
    "From the highest. Any of them goes ahead of none.",
  ),
  require: z
    .array(z.enum(["acceptance", "test", "origin"]))
    .default([])
    .describe(
      "What an issue needs to start: an `acceptance` line, a `test` path, an `origin` (a `Spec:` line or a bug label).",
    ),
});

const machine = table({
  memory_mb: count.default(300).describe("The free memory that a worker or a check needs to start. Linux only."),
  disk_mb: count.default(200).describe("The free disk that it needs, where the state folder is."),
  load: z.number().positive().default(16).describe("The load average, for each core, above which nothing starts."),
  keep_awake: z.boolean().default(true).describe("Holds off the machine's idle sleep while work is running."),
  yield_to: text.optional().describe("Nothing starts while a process matches this, as in `pgrep -f`."),
});

export const profileSchema = table({
  project: project.prefault({}),
  tracker: tracker.prefault({}),
  wiki: table({
    enabled: z.boolean().default(false).describe("Checks the wiki out beside the code, and publishes changes to it."),
    dir: name.default("wiki").describe("The folder of a worker's tree that holds its pages."),
    remote: text.optional().describe("Its URL or path. Default: the code's remote, ending in `.wiki.git`."),
  }).prefault({}),
  checks: checksSchema,
  commit: commit.prefault({}),
  jail: jailSchema.prefault({}),
  roles: z
    .record(name, z.array(text).min(1, "expected at least one model"))
    .describe(
      "Each role's models, in the order tried: `<provider>/<model>`, perhaps with a thinking level such as `:high`, or a tier. A `shadow` reviews beside the reviewer, and binds nothing. A `manager` is optional.",
    ),
  tiers: table({
    big: model.optional().describe("The model that `big` stands for."),
    small: model.optional().describe("The model that `small` stands for."),
  }).prefault({}),
  providers: z.record(text, providerSchema).default({}),
  mcp: z
    .record(
      name,
      table({
        command: text.describe("Starts an MCP server on stdio for each worker, in the profile's folder, unjailed."),
      }),
    )
    .default({}),
  run: run.prefault({}),
  order: order.prefault({}),
  specs: table({
    dir: text.default("specs").describe("The folder of specs, from the repository's root."),
  }).prefault({}),
  manager: table({
    rulings: texts.describe("Files whose lines the manager may cite to settle a question."),
    acts: z.boolean().default(false).describe("Lets it steer or resume a stopped item once, as it recommends."),
  }).prefault({}),
  budget: budget.prefault({}),
  watchdog: watchdog.prefault({}),
  machine: machine.prefault({}),
  archive: table({
    after: duration.prefault("14d").describe("A finished item moves to the archive once it has been closed this long."),
    keep: count.default(200).describe("About how many finished items stay out of the archive, at most."),
  }).prefault({}),
  notify: table({
    command: text.optional().describe("Gets each question, stop, landing and cap as JSON on standard input."),
    timeout: duration.prefault("30s").describe("How long it may run."),
    ntfy: text
      .regex(
        /^https?:\/\/[^\s/@?#]+(\/[^\s/?#]+)*\/[\w-]{1,64}\/?$/i,
        'expected "<server>/<topic>", such as "https://ntfy.sh/my-topic"',
      )
      .refine((url) => URL.canParse(url), "expected the server's address")
      .optional()
      .describe("`<server>/<topic>`. Each entry of the queue goes there, with buttons that answer it."),
    ntfy_token_file: text.optional().describe("A file that holds an access token for that topic."),
  }).prefault({}),
  tmux: table({ socket: text.optional().describe("As in `tmux -L`. Default: the user's own server.") }).prefault({}),
  schedule: scheduleSchema,
  gate: gateSchema,
  targets: targetsSchema,
  release: releaseSchema,
  step: z
    .record(name, z.record(name, z.unknown()))
    .default({})
    .describe("`[step.<name>]` changes one step of the preset. It takes any keys of `[[steps]]`."),
  steps: z.array(stepSchema).min(1).optional(),
});

type Written = z.output<typeof profileSchema>;
export type Provider = z.output<typeof providerSchema>;

/**
 * A profile with its defaults and steps filled in. `root` is its folder, which its paths are relative to. Its globs and
 * `workdir` start at `repository`, the top of the checkout.
 */
export type Profile = Omit<Written, "steps"> & {
  root: string;
  repository: string;
  workdir: string;
  project: { name: string; base: string };
  steps: Step[];
};
