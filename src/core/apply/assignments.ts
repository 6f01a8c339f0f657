import { get, messagesTo } from "../lookup.ts";
import type { State } from "../state.ts";
import { namedIn, scout } from "../tiers.ts";
import type { Assignment } from "../worker.ts";
import type { Changes, Family } from "./changes.ts";
import { addEntry, nextNumber } from "./queue.ts";
import { addMessage, newWorker } from "./workers.ts";

export const assignmentChanges: Changes<Family<"assignment">> = {
  "assignment.opened"(state, { job }, at) {
    const id = `a${state.seq}`;
    const known = state.workers[job.worker];
    const followUp = known?.item === job.item && known.seat === job.seat;
    if (!known) nextNumber(state, job.role);
    state.workers[job.worker] = {
      ...(known ?? newWorker(job, at)),
      assignment: id,
      item: job.item,
      seat: job.seat,
      error: null,
      failing: null,
      report: followUp ? (known?.report ?? null) : null,
    };
    state.assignments[id] = {
      ...job,
      id,
      since: at,
      prepared: false,
      followUp,
      parked: null,
      interrupted: false,
      nudges: {},
    };
    get(state.items, job.item).holds ||= job.writes;
    const { located } = get(state.items, job.item);
    if (located && job.seat === scout) located.named = [];
    addMessage(state, job.worker, { brief: id });
  },

  "assignment.asked"(state, { assignment: id, call, question, options, manager }, at) {
    const assignment = get(state.assignments, id);
    assignment.parked = { answer: null };
    get(state.workers, assignment.worker).lastCall = call;
    const choices = options.map((label) => ({ label, action: "reply" as const }));
    const entry = { kind: "question", item: assignment.item, text: question, choices, assignment: id } as const;
    addEntry(state, manager ? { ...entry, manager } : entry, at);
  },

  "assignment.resumed"(state, { assignment: id }, at) {
    const assignment = get(state.assignments, id);
    const { answer, ruling } = assignment.parked ?? {};
    assignment.parked = null;
    assignment.since = at;
    get(state.items, assignment.item).holds ||= assignment.writes;
    if (ruling) addMessage(state, assignment.worker, { prompt: "settled", quote: `${answer}\n\nIt cites ${ruling}` });
    else addMessage(state, assignment.worker, answer ? { prompt: "answer", quote: answer } : { prompt: "carry-on" });
  },

  "assignment.parked"(state, { assignment }) {
    get(state.assignments, assignment).parked = { answer: null };
  },

  "assignment.nudged"(state, { assignment: id, nudge }, at) {
    const { nudges, worker: name } = get(state.assignments, id);
    const worker = get(state.workers, name);
    nudges[nudge] = (nudges[nudge] ?? 0) + 1;
    worker.activeAt = at;
    if (nudge === "result") return;
    if (nudge === "restart") {
      worker.exit = null;
      delete nudges.silent;
      return;
    }
    const quoted = nudge === "steer" ? worker.failing : null;
    if (quoted) quoted.steered = true;
    addMessage(state, name, { prompt: nudge, quote: quoted?.error });
  },

  "assignment.handed-over"(state, { assignment: id, reason, givesUp, restsUntil }) {
    const assignment = get(state.assignments, id);
    const { model, seat } = assignment;
    const { gaveUp, stepRun } = get(state.items, assignment.item);
    const { report, activity } = get(state.workers, assignment.worker);
    if (givesUp) gaveUp[model] = reason;
    if (restsUntil) state.resting[model] = { until: restsUntil, reason };
    const calls = activity.filter(({ at }) => at >= assignment.since).map(({ text }) => `- ${text}`);
    const note = [report && `Its last report: ${report}`, calls.length > 0 && "Its last tool calls:", ...calls].filter(
      Boolean,
    );
    if (note.length > 0) stepRun.handedOver[seat] = note.join("\n");
    stepRun.handovers += 1;
    dropAssignment(state, assignment, { dismiss: true });
  },

  "assignment.ended"(state, { assignment: id, ending, call }, at) {
    const assignment = get(state.assignments, id);
    const { step, seat, sha, model, worker } = assignment;
    const item = get(state.items, assignment.item);
    item.stepRun.endings[seat] = ending;
    if (item.located && seat === scout) item.located.named = namedIn(ending);
    if (ending.kind === "done" && assignment.writes) {
      item.done = { summary: ending.summary, residue: ending.residue, model, worker };
    }
    if (ending.kind === "verdict" && sha && item.tree?.change) {
      const { verdict, findings } = ending;
      item.verdicts.push({ step, seat, sha, patch: item.tree.change.patch, verdict, findings, model, at });
    }
    if (call) get(state.workers, worker).lastCall = call;
    dropAssignment(state, assignment, { dismiss: false });
  },
};

/** Frees the assignment's worker, and forgets what the pipeline still had to say to it. */
export function dropAssignment(state: State, assignment: Assignment, { dismiss }: { dismiss: boolean }): void {
  const worker = get(state.workers, assignment.worker);
  worker.assignment = null;
  worker.dismissed = dismiss;
  for (const message of messagesTo(state, worker)) {
    if (!("text" in message.body) && message.rings === 0) delete state.messages[message.id];
  }
  delete state.assignments[assignment.id];
}
