import { die } from "./agents.ts";
import { fetch, fresh, pushFromOutside } from "./git.ts";
import { command } from "./supervisor.ts";
import { setOpen } from "./tracker.ts";

/** A person comes by, and whatever else happens outside the pipeline meanwhile. */
export async function comeBy(sim) {
  if (sim.strikes("shortage")) sim.shortUntil = sim.now + sim.upTo(60_000);
  if (sim.strikes("outsidePush")) pushFromOutside(sim);
  if (sim.strikes("defaultMoves")) sim.git.defaultSha = fresh(sim, "d");
  const agent = sim.pick([...sim.agents.values()]);
  if (agent && sim.strikes("death")) die(sim, agent);
  const issue = sim.pick([...sim.issues.values()]);
  if (issue && sim.strikes("withdrawal")) setOpen(sim, issue.id, !issue.open);
  if (sim.git.branches.has(issue?.id) && sim.strikes("foreignPush")) sim.git.foreign.set(issue.id, fresh(sim, "f"));
  if (issue && sim.strikes("issueEdit")) edit(sim, issue.id);
  if (issue && sim.strikes("reusedNumber")) reuseNumber(sim, issue.id);
  if (sim.strikes("newCheck")) tightenChecks(sim);
  for (const part of sim.parts) await part.outside?.(sim);
  if (!sim.supervisor) return;
  fetch(sim);
  const entry = sim.pick(Object.values(sim.state.queue).filter(({ choices }) => choices.length > 0));
  if (entry) await answer(sim, entry, sim.chance(0.75) ? 1 : sim.upTo(entry.choices.length));
  if (sim.strikes("meddling")) await meddle(sim);
  if (sim.strikes("telling")) await tellThenStop(sim);
}

function edit(sim, id) {
  const issue = sim.issues.get(id);
  const changes = sim.pick([{ body: `${issue.body}\n${fresh(sim, "Also ")}` }, { labels: [fresh(sim, "label")] }]);
  sim.issues.set(id, { ...issue, ...changes });
  sim.readIssues();
}

/** Only local issues can share a number. One that others wait for is left alone, so that they can end. */
function reuseNumber(sim, id) {
  const item = sim.state.items[id];
  const isAwaited = [...sim.issues.values()].some(({ after }) => after.includes(id));
  const isOver = item?.status === "closed" && item.step && item.stepRun.results.clean;
  if (!sim.supervisor || sim.profile.tracker.kind !== "local" || !isOver || isAwaited) return;
  sim.truth.replaced.add(item.tree?.change?.patch);
  sim.git.clones.delete(id);
  sim.issues.set(id, { ...sim.issues.get(id), title: fresh(sim, "Other "), body: fresh(sim, "New "), open: true });
  sim.readIssues();
}

function tightenChecks(sim) {
  const { checks } = sim.profile;
  const changes = sim.pick([{ test: fresh(sim, "test ") }, { protected: [fresh(sim, "path")] }]);
  sim.profile = { ...sim.profile, checks: { ...checks, ...changes } };
  if (sim.supervisor) sim.supervisor.decidedAt = -1;
}

function answer(sim, entry, number) {
  const { id, kind, item, choices } = entry;
  const choice = choices[number - 1];
  if (item && choice.action === "approve")
    sim.truth.approved.add(`${kind} ${sim.state.items[item].tree?.change?.patch}`);
  for (const part of sim.parts) part.answered?.(sim, entry, choice);
  return command(sim, "answer", { question: id, text: String(number) });
}

async function tellThenStop(sim) {
  const worker = sim.pick(Object.values(sim.state.workers));
  if (!worker) return;
  await command(sim, "tell", { worker: worker.name, text: fresh(sim, "Message ") });
  if (worker.item && sim.chance(0.3)) await command(sim, "stop", { item: worker.item });
}

/** Any command at any time, whether or not it makes sense. */
function meddle(sim) {
  const item = sim.pick(Object.keys(sim.state.items)) ?? "9999";
  const worker = sim.pick(Object.keys(sim.state.workers)) ?? "nobody";
  const [name, input] = sim.pick([
    ["pause", {}],
    ["resume", {}],
    ["resume", { raiseCap: 30 }],
    ["point", { milestone: sim.pick(["1", "2"]), pause: sim.chance(0.5) }],
    ["run-now", { name: "gate" }],
    ["stop", { item }],
    ["start", { item }],
    ["retry", { item }],
    ["send-back", { item, note: "Not like that." }],
    ["tell", { worker, text: fresh(sim, "Message ") }],
  ]);
  return command(sim, name, input);
}

/** Says yes to all that waits, and mends what only a person can. */
export async function agree(sim) {
  if (sim.git.redBases.has(sim.git.base.at(-1))) pushFromOutside(sim);
  fetch(sim);
  sim.git.foreign.clear();
  for (const part of sim.parts) await part.mend?.(sim);
  for (const entry of Object.values(sim.state.queue)) {
    if (!sim.state.queue[entry.id] || entry.choices.length === 0) continue;
    if (!(await answer(sim, entry, 1))) await answer(sim, entry, entry.choices.length);
  }
  await command(sim, "run-now", { name: "gate" });
  for (const { id, status, issue } of Object.values(sim.state.items)) {
    // An issue that was abandoned, or has work left, holds up those that depend on it until it is closed.
    const isAwaited = Object.values(sim.state.items).some((other) =>
      [...other.issue.after, ...other.children].includes(id),
    );
    if (status === "closed" && issue.open && isAwaited) setOpen(sim, id, false);
    if (status === "stopped" && !(await command(sim, "start", { item: id }))) setOpen(sim, id, true);
  }
}
