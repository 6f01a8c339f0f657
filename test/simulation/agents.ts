import assert from "node:assert/strict";
import { dayOf, noUsage } from "../../src/core/usage.ts";
import { capReached } from "../../src/workers/caps.ts";
import { managersCall } from "./features/manager.ts";
import { commitOf, fresh } from "./git.ts";
import { beforeModelCall, dearestCall } from "./promises.ts";

// An agent is a process that outlives the supervisor. Its conversation, with its log, outlives the process.

const contextWindow = 100_000;
const errors = [
  "529 overloaded",
  "429 rate limited",
  "Request timed out",
  "Connection error.",
  "402 out of credit",
  "400 bad request",
  "401 invalid x-api-key",
  "400 prompt is too long",
  "429 You have hit your usage limit. Try again in 2 hours.",
];

export function openAgent(sim, name, opening) {
  assert(!sim.agents.get(name)?.alive, `${name} is started while it runs`);
  const stuck = sim.strikes("stuckWindow");
  const { role, model } = sim.state.workers[name];
  if (!sim.talks.has(name)) sim.talks.set(name, { log: [], job: null, context: 1000 });
  const agent = { name, role, model, opening, stuck, alive: true, busy: false, inbox: [], had: new Set() };
  agent.talk = sim.talks.get(name);
  sim.agents.set(name, agent);
  later(sim, agent, 2000, () => {
    if (!sim.strikes("noStart")) write(sim, agent, { kind: "ready", contextWindow });
    else if (sim.chance(0.5)) die(sim, agent);
  });
}

export function closeAgent(sim, name) {
  const agent = sim.agents.get(name);
  if (agent) agent.alive = false;
  sim.agents.delete(name);
  catchUp(sim, name);
}

/** A person closes a window that the pipeline has given up on, as its notice asks. */
export function closeByHand(sim, name) {
  Object.assign(sim.agents.get(name) ?? {}, { alive: false, stuck: false });
}

export function die(sim, agent) {
  agent.alive = false;
  sim.after(250, () => findExits(sim));
}

export function findExits(sim) {
  if (!sim.supervisor) return;
  for (const { name, window } of Object.values(sim.state.workers)) {
    const closing = Object.values(sim.state.effects).some(({ kind, worker }) => kind === "close" && worker === name);
    if (!window || closing || sim.agents.get(name)?.alive) continue;
    if (!window.pane) {
      sim.after(3000, () => findExits(sim));
      continue;
    }
    catchUp(sim, name);
    sim.append([{ type: "worker.exited", worker: name, exit: "was killed" }]);
  }
}

export function catchUp(sim, name) {
  const worker = sim.state.workers[name];
  const log = sim.talks.get(name)?.log ?? [];
  if (!sim.supervisor || !worker || worker.offset === log.length) return;
  const facts = log.slice(worker.offset).map(({ fact }) => fact);
  sim.append([{ type: "worker.logged", worker: name, offset: log.length, facts }]);
}

export function ring(sim, name, id) {
  const agent = sim.agents.get(name);
  const message = sim.state.messages[id];
  if (!agent?.alive || !message || agent.had.has(id) || sim.strikes("lostRing")) return;
  agent.had.add(id);
  agent.inbox.push({ id, job: sim.state.assignments[message.body.brief] ?? sim.state.queue[message.body.entry] });
  if (agent.busy) write(sim, agent, { kind: "taken", message: id });
  else callModel(sim, agent);
}

function write(sim, { name, talk }, ...facts) {
  talk.log.push(...facts.map((fact) => ({ at: sim.now, fact })));
  sim.after(20, () => catchUp(sim, name));
}

const later = (sim, agent, most, task) => sim.after(sim.upTo(most), () => agent.alive && task());

function settle(sim, agent, aborted = false) {
  if (agent.inbox.length > 0) return callModel(sim, agent);
  agent.busy = false;
  write(sim, agent, { kind: "settled", aborted });
}

function callModel(sim, agent) {
  agent.busy = true;
  for (const { id, job } of agent.inbox.splice(0)) {
    assert(!sim.truth.delivered.has(id), `${id} is delivered twice`);
    sim.truth.delivered.add(id);
    agent.talk.job = job ?? agent.talk.job;
    write(sim, agent, { kind: "delivered", message: id });
  }
  const since = (name, offset) =>
    (sim.talks.get(name)?.log ?? []).slice(offset).flatMap(({ at, fact: { usage } }) => (usage ? [{ at, usage }] : []));
  if (capReached(sim.caps, agent.name, since, sim.now)) {
    write(sim, agent, { kind: "barred" });
    return settle(sim, agent, true);
  }
  beforeModelCall(sim, agent);
  sim.onCall?.(agent);
  if (!sim.strikes("silence")) later(sim, agent, 40_000, () => reply(sim, agent));
}

function reply(sim, agent) {
  if (sim.strikes("death")) return die(sim, agent);
  if (sim.strikes("providerDown"))
    sim.down[agent.model] = { until: sim.now + sim.upTo(900_000), text: sim.pick(errors) };
  const refusal = sim.refusal?.(agent);
  if (refusal) {
    const { status, headers = {}, text } = refusal;
    write(sim, agent, ...(status ? [{ kind: "response", status, headers }] : []), { kind: "error", text });
    return settle(sim, agent);
  }
  const down = sim.down[agent.model];
  const error = down?.until > sim.now ? down.text : sim.strikes("providerError") && sim.pick(errors);
  if (error) {
    write(sim, agent, { kind: "error", text: error });
    return settle(sim, agent);
  }
  pay(sim, agent);
  const { job } = agent.talk;
  if (!job || sim.strikes("prose")) return settle(sim, agent);
  if (agent.role === "manager") {
    agent.talk.job = null;
    return callTool(sim, agent, ...managersCall(sim, job));
  }
  if (sim.strikes("ask")) return callTool(sim, agent, "ask", { question: "Which?", options: ["this", "that"] });
  if (sim.strikes("hungTool")) return write(sim, agent, { kind: "tool", name: "bash", detail: "sleep" });
  if (sim.strikes("sameCommand")) {
    const call = [
      { kind: "tool", name: "bash", detail: "make" },
      { kind: "result", name: "bash", error: "no" },
    ];
    for (let calls = sim.upTo(8); calls > 0; calls--) write(sim, agent, ...call);
    return callModel(sim, agent);
  }
  const fails = sim.strikes("failingTool");
  if (fails || sim.chance(0.2)) {
    for (let calls = sim.upTo(3); calls > 0; calls--)
      write(
        sim,
        agent,
        { kind: "tool", name: "bash", detail: "" },
        { kind: "result", name: "bash", error: fails ? "no" : null },
      );
    return callModel(sim, agent);
  }
  return job.expects === "done" ? finish(sim, agent, job) : judge(sim, agent, job);
}

function pay(sim, agent) {
  const { talk, model } = agent;
  if (sim.strikes("fullContext")) talk.context = 0.9 * contextWindow;
  const unpriced = model === "near/free" ? 1 : 0;
  const usd = unpriced ? 0 : sim.strikes("spending") ? dearestCall : 1 / 16;
  const usage = { ...noUsage(), usd, unpriced, turns: 1, input: 1000, cacheRead: talk.context };
  const day = dayOf(sim.now);
  sim.truth.spent[day] = (sim.truth.spent[day] ?? 0) + usd;
  write(sim, agent, { kind: "usage", day, usage });
}

function finish(sim, agent, job) {
  if (job.writes && sim.state.assignments[job.id] && !sim.strikes("noChange"))
    sim.git.clones.set(job.item, fresh(sim, "p"));
  const splits = job.step === "triage" && sim.chance(0.4);
  const result = splits
    ? { children: ["First", "Second"].map((half) => ({ title: `${half} half of ${job.item}` })) }
    : undefined;
  return callTool(sim, agent, "done", {
    summary: "Done.",
    residue: sim.strikes("residue") ? "The rest." : undefined,
    result,
  });
}

function judge(sim, agent, { sha, id }) {
  const verdict = sim.strikes("notReady") ? "NOT_READY" : "READY";
  if (verdict === "READY" && agent.role === "reviewer")
    sim.truth.ready.add(`${commitOf(sim, sha).patch} ${sim.briefs.get(id)}`);
  return callTool(sim, agent, "verdict", { sha, verdict, findings: ["A finding."] });
}

/** The same call is sent until a supervisor replies. */
function callTool(sim, agent, name, input) {
  const { role } = agent;
  const caller =
    role === "manager" ? { kind: "assistant", role } : { kind: "worker", name: agent.name, call: fresh(sim, "call") };
  write(sim, agent, { kind: "tool", name, detail: "" });
  const send = async () => {
    let replied = false;
    later(sim, agent, sim.supervisor ? 50 : 600_000, () => replied || send());
    if (!sim.supervisor) return;
    catchUp(sim, agent.name);
    const accepted = await sim.command(name, input, caller);
    replied = true;
    write(sim, agent, { kind: "result", name, error: accepted ? null : "refused" });
    settle(sim, agent);
  };
  return send();
}
