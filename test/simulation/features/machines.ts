import assert from "node:assert/strict";
import { Refusal } from "../../../src/errors.ts";
import { fresh, tipOf } from "../git.ts";
import { setOpen } from "../tracker.ts";

// The claims on the remote, and a rival supervisor that takes issues, lands them, gives them back or dies.

export const machines = {
  isOn: ({ features, land }) => features.includes("github") || land === "pull-request",
  settings: { tracker: { kind: "github", repo: "simulated/project" } },
  initial: () => ({ claims: new Map() }),
  effects: { claim: { remote: true, run: claim }, lease: { remote: true, run: lease } },

  outside(sim) {
    const issue = sim.pick([...sim.issues.values()]);
    if (issue?.open && sim.strikes("rival")) rivalTakes(sim, issue.id);
  },

  afterEvent({ state }, { type, job }) {
    if (type !== "assignment.opened") return;
    const { claim, landed } = state.items[job.item];
    assert(claim?.ours || landed, `#${job.item} gets a worker without a claim`);
  },

  async mend(sim) {
    for (const { id, status, claim } of Object.values(sim.state.items))
      if (status === "queued" && claim?.leftOpen) await sim.command("start", { item: id });
  },

  whenQuiet({ state, claims }) {
    for (const { id, status, claim } of Object.values(state.items))
      assert(status !== "closed" || !claim || !isOurs(claims.get(id)), `#${id} is closed, and its claim is kept`);
  },

  dropRoutine({ items }) {
    for (const { claim, status } of Object.values(items)) {
      if (claim?.ours && status !== "closed") claim.expires = Infinity;
      else if (claim?.leftOpen) claim.seenAt = Infinity;
    }
  },
};

const isOurs = (record) => record?.holder === "us" && record.state === "held";

function claim(sim, _effect, item) {
  const last = sim.claims.get(item.id);
  if (item.claim?.ours) return see(sim, item.id, renew(sim, item.id));
  if (!isOurs(last)) {
    if (last?.state === "held" && last.expires > sim.now) return see(sim, item.id, last);
    if (last && ((last.leftOpen && !item.picked) || !sim.issues.get(item.id).open))
      return see(sim, item.id, { ...last, state: "finished" });
    take(sim, item.id, "us");
  }
  const { follows, landed } = renew(sim, item.id);
  const inherits = follows !== "nothing" && !(follows === "unfinished" && item.tree?.change && !landed);
  return see(sim, item.id, sim.claims.get(item.id), inherits ? { published: null, tree: null, landed } : undefined);
}

function lease(sim, { issue: id, action }) {
  const changes = {
    release: { state: "released" },
    finish: { state: "finished", leftOpen: sim.state.items[id].issue.open },
  };
  return see(sim, id, renew(sim, id, changes[action]));
}

function take(sim, id, holder) {
  const last = sim.claims.get(id);
  const follows = !last ? "nothing" : last.state === "finished" ? "finished" : "unfinished";
  // An issue that is open after its claim was finished asks for new work.
  if (follows === "finished") sim.truth.landed.delete(id);
  const record = { holder, state: "held", follows, landed: follows === "finished" ? undefined : last?.landed };
  sim.claims.set(id, record);
  return record;
}

function renew(sim, id, changes = {}) {
  const record = sim.claims.get(id);
  return isOurs(record) ? Object.assign(record, { expires: sim.now + sim.profile.tracker.lease }, changes) : record;
}

function see(sim, item, record, inherited) {
  const { holder = null, state = "released", expires = 0, leftOpen = false } = record ?? {};
  sim.append([
    { type: "claim.seen", item, claim: { holder, state, expires, leftOpen, ours: isOurs(record) }, inherited },
  ]);
}

const needsClaim = (sim, id) => sim.claims && sim.state.items[id].origin === "issue";

/** Whether a push may move these items' claims along with the base. Records those that are lost. */
export function holdsClaims(sim, ids) {
  const lost = ids.filter((id) => needsClaim(sim, id) && !isOurs(sim.claims.get(id)));
  for (const id of lost) see(sim, id, sim.claims.get(id));
  return lost.length === 0;
}

export function confirmClaim(sim, id) {
  if (!holdsClaims(sim, [id])) throw new Refusal(`#${id} is no longer claimed by this supervisor`);
}

export function noteLanding(sim, { id, done }, sha) {
  if (needsClaim(sim, id)) renew(sim, id, { landed: { sha, residue: done?.residue ?? null } });
}

/** The rival's clock may be wrong, so it may take a claim that has not run out. */
function rivalTakes(sim, id) {
  const last = sim.claims.get(id);
  if (last?.holder === "rival" || last?.leftOpen || (isOurs(last) && last.expires > sim.now && sim.chance(0.5))) return;
  const record = Object.assign(take(sim, id, "rival"), { expires: sim.now + 1_200_000 });
  sim.after(sim.upTo(1_000_000), () => {
    const outcome = sim.pick(["finishes", "dies after landing", "releases", "dies"]);
    if (outcome === "releases") record.state = "released";
    if (outcome === "releases" || outcome === "dies") return;
    if (!sim.truth.landed.has(id)) {
      sim.git.base.push(fresh(sim, "r"));
      record.landed = { sha: tipOf(sim), residue: null };
      sim.truth.landed.add(id);
      sim.truth.settled.add(id);
    }
    if (outcome !== "finishes") return;
    record.state = "finished";
    setOpen(sim, id, false);
  });
}
