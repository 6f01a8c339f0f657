import type { Profile } from "../profile/schema.ts";
import { stepSchema, withDefaults } from "../profile/steps.ts";

/** The step at which an attempt's work waits for the real tests. Nobody approves it, so nothing lands. */
const waiting = { name: "judge", kind: "manual" };

type Setting = { remote: string; issues: string; model: string; usd: number };

/**
 * The user's checks, jail and providers, with one coder and all that reaches the outside turned off. The coder has
 * neither the network nor MCP servers, through which it could fetch the real commit.
 */
export function trialProfile(profile: Profile, { remote, issues, model, usd }: Setting): Profile {
  const { project, tracker, checks, jail, run, budget } = profile;
  const back = { on_fail: "code", retries: "shared" };
  const steps = [
    { name: "code", kind: "agent", prompt: profile.steps.find(({ writes }) => writes)?.prompt, ...back },
    { name: "checks", kind: "checks", ...back },
    waiting,
    { name: "land", kind: "land" },
    { name: "close", kind: "close" },
  ];
  const { coder: _coder, ...role_hosts } = jail.role_hosts ?? {};
  return {
    ...profile,
    project: { ...project, name: `${project.name}-trial`, remote, base: "trial", allow_default_branch: true },
    tracker: { ...tracker, kind: "local", dir: issues, dry_run: false },
    checks: { ...checks, on: "local" },
    jail: { ...jail, network: jail.network.filter((purpose) => purpose !== "coder"), role_hosts },
    steps: withDefaults(steps.map((step) => stepSchema.parse(step))),
    roles: { coder: [model] },
    tiers: {},
    run: { ...run, escalate: [], land: "push", auto_land: false },
    // The worker's cap holds across midnight, when the day's starts afresh.
    budget: { ...budget, daily_usd: usd, worker_usd: Math.min(allowanceOf(profile), usd) },
    order: { ...profile.order, require: [] },
    wiki: { ...profile.wiki, enabled: false },
    notify: { ...profile.notify, command: undefined, ntfy: undefined },
    gate: { ...profile.gate, parts: [] },
    mcp: {},
    schedule: [],
    targets: [],
  };
}

/** What a coder may spend on one commit. */
export const allowanceOf = ({ steps, budget }: Profile): number =>
  steps.find(({ writes }) => writes)?.worker_usd ?? budget.worker_usd;
