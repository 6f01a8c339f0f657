import type { Choice } from "../entry.ts";
import { issueKey, issueTextOf } from "../inputs.ts";
import { get, messagesTo } from "../lookup.ts";
import { addEntry, nextNumber } from "../queue/state.ts";
import type { Reducers } from "../reducers.ts";
import type { State } from "../state.ts";
import type { Answer, Assignment, MessageBody, Worker } from "../worker.ts";
import { addMessage, newWorker } from "./state.ts";
import { namedIn, scout } from "./tiers.ts";

export const assignmentReducers: Reducers = {
  on: {
    "assignment.opened"(state, { job: { seat: task, ...job } }, at) {
      const id = `a${state.seq}`;
      const known = state.workers[job.worker];
      const followUp = known?.item === job.item && known.task === task;
      if (!known) nextNumber(state, job.role);
      state.workers[job.worker] = {
        ...(known ?? newWorker({ ...job, name: job.worker }, at)),
        assignment: id,
        item: job.item,
        task,
        step: job.step,
        error: null,
        failing: null,
        report: followUp ? known.report : null,
      };
      const progress = { since: at, prepared: false, parked: null, interrupted: false, nudges: {}, failedCalls: 0 };
      const item = get(state.items, job.item);
      const continues = [item.id, ...item.declared.after].includes(known?.item ?? "");
      state.assignments[id] = { ...job, ...progress, id, task, followUp, continues };
      item.holdsFiles ||= job.writes;
      if (job.writes) item.writers = [...item.writers.filter((model) => model !== job.model), job.model];
      if (item.located && task === scout) item.located.named = [];
      addMessage(state, job.worker, { brief: id });
    },

    "assignment.asked"(state, { assignment: id, call, question: text, options, held }, at) {
      const assignment = get(state.assignments, id);
      const { item, worker } = assignment;
      assignment.parked = {};
      get(state.workers, worker).lastCall = call;
      const choices = options.map((label): Choice => ({ label, action: "reply" }));
      addEntry(state, { type: "question", kind: "question", item, text, choices, assignment: id, held }, at);
    },

    "assignment.resumed"(state, { assignment: id }, at) {
      const assignment = get(state.assignments, id);
      addMessage(state, assignment.worker, resumption(assignment.parked ?? {}));
      assignment.parked = null;
      assignment.since = at;
      get(state.items, assignment.item).holdsFiles ||= assignment.writes;
    },

    "assignment.parked"(state, { assignment }) {
      get(state.assignments, assignment).parked = {};
    },

    "assignment.nudged"(state, { assignment: id, nudge }, at) {
      const { nudges, worker: name } = get(state.assignments, id);
      const worker = get(state.workers, name);
      nudges[nudge] = (nudges[nudge] ?? 0) + 1;
      worker.activeAt = at;
      // The tool's own error has told it what is wrong.
      if (nudge === "result" || nudge === "unread") return;
      if (nudge === "restart") {
        worker.exit = null;
        delete nudges.silent;
        return;
      }
      const quoted = nudge === "steer" ? worker.failing : null;
      if (quoted) quoted.steered = true;
      addMessage(state, name, { prompt: nudge, quote: quoted?.error });
    },

    "assignment.handed-over"(state, { assignment: id, reason, givesUp, restsUntil, passing }) {
      const assignment = get(state.assignments, id);
      const { model, task } = assignment;
      const { gaveUp, stepRun } = get(state.items, assignment.item);
      if (givesUp) gaveUp[model] = reason;
      if (restsUntil) state.resting[model] = { until: restsUntil, reason };
      const note = handoverNote(get(state.workers, assignment.worker), assignment);
      if (note) stepRun.handedOver[task] = note;
      if (!passing) stepRun.handovers += 1;
      dropAssignment(state, assignment, { dismiss: true });
    },

    "assignment.ended"(state, { assignment: id, ending, call }, at) {
      const assignment = get(state.assignments, id);
      const { step, task, sha, model, worker } = assignment;
      const item = get(state.items, assignment.item);
      item.stepRun.endings[task] = ending;
      if (item.located && task === scout) item.located.named = namedIn(ending);
      if (ending.kind === "done" && assignment.writes) {
        const subject = ending.subject ?? (item.editedFrom ? undefined : item.done?.subject);
        item.done = { ...(subject && { subject }), summary: ending.summary, residue: ending.residue, model, worker };
        delete item.editedFrom;
      }
      if (ending.kind === "verdict" && sha && item.tree?.change) {
        const { verdict, findings } = ending;
        const issue = issueKey(item.workedFrom ?? issueTextOf(item));
        item.verdicts.push({ step, task, sha, patch: item.tree.change.patch, issue, verdict, findings, model, at });
      }
      if (call) get(state.workers, worker).lastCall = call;
      dropAssignment(state, assignment, { dismiss: false });
    },
  },
};

function resumption({ answer, by }: Partial<Answer>): MessageBody {
  if (by) return { prompt: "settled", quote: `${answer}\n\nIt cites ${by.citing}` };
  return answer ? { prompt: "answer", quote: answer } : { prompt: "carry-on" };
}

function handoverNote({ report, activity }: Worker, { since }: Assignment): string {
  const calls = activity.filter(({ at }) => at >= since).map(({ text }) => `- ${text}`);
  const lines = [report && `Its last report: ${report}`, calls.length > 0 && "Its last tool calls:", ...calls];
  return lines.filter(Boolean).join("\n");
}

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
