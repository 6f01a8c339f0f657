import type { Event } from "../../core/events.ts";
import { wholeSummary } from "../../core/items/message.ts";
import { get, messagesTo } from "../../core/lookup.ts";
import { shadow } from "../../core/steps/assign.ts";
import type { Assignment, Message } from "../../core/worker.ts";
import { scout } from "../../core/workers/tiers.ts";
import { Refusal } from "../../errors.ts";
import { assistants } from "../../rules.ts";
import type { Caller } from "../commands.ts";
import type { Handlers, Host } from "../host.ts";
import { readResult } from "./results.ts";

/** A worker's tools. Each only records what the worker said; `plan` decides what that is worth. */
export const toolHandlers: Handlers<"report" | "ask" | "done" | "verdict"> = {
  report(host, { text }, caller) {
    if (caller.kind !== "worker" || !host.state.workers[caller.name]) throw new Refusal("You are not a worker here.");
    host.append([{ type: "worker.reported", worker: caller.name, text }]);
    return { outcome: "Noted." };
  },

  ask: (host, { question, options = [] }, caller) =>
    endTurn(host, caller, ({ id, task }, call) => {
      if (task === scout) throw new Refusal("A scout cannot ask. Call done with the files that you have.");
      if (task === shadow) throw new Refusal("A shadow reviewer cannot ask. Give your verdict on what you have.");
      const held = assistants.some(({ takesQuestions }) => takesQuestions(host.profile));
      return { type: "assignment.asked", assignment: id, call, question, options, held };
    }),

  done: (host, { subject, summary, residue, result: given = null }, caller) =>
    endTurn(host, caller, (assignment, call) => {
      expect(assignment, "done");
      const unread = beforeReading(host, assignment, call);
      if (unread) return unread;
      const step = host.profile.steps.find(({ name }) => name === assignment.step && assignment.task !== scout);
      const item = get(host.state.items, assignment.item);
      const { result, problem } = readResult(item, step, given);
      if (problem) return badResult(host, assignment, call, problem);
      const left = /^\s*(none|nothing|n\/a)?\.?\s*$/i.test(residue ?? "") ? null : (residue as string);
      return {
        type: "assignment.ended",
        assignment: assignment.id,
        call,
        ending: {
          kind: "done",
          ...(subject?.trim() && { subject: subject.trim() }),
          summary: assignment.writes ? wholeSummary(item, summary) : summary,
          residue: left,
          result,
        },
      };
    }),

  verdict: (host, { sha, verdict, findings = [] }, caller) =>
    endTurn(host, caller, (assignment, call) => {
      expect(assignment, "verdict");
      const unread = beforeReading(host, assignment, call);
      if (unread) return unread;
      if (sha.trim().toLowerCase() !== assignment.sha)
        throw new Refusal(`The commit under review is ${assignment.sha}, not ${sha}.`);
      if (verdict === "NOT_READY" && findings.length === 0) throw new Refusal("NOT_READY needs at least one finding.");
      return {
        type: "assignment.ended",
        assignment: assignment.id,
        call,
        ending: { kind: "verdict", verdict, findings },
      };
    }),
};

/** A call that is sent again, because the supervisor died before it replied, takes effect once. */
function endTurn(
  host: Host,
  caller: Caller,
  event: (assignment: Assignment, call: string) => Event,
): { outcome: string } {
  const { state } = host;
  const worker = caller.kind === "worker" ? state.workers[caller.name] : undefined;
  if (caller.kind !== "worker" || !worker) throw new Refusal("You are not a worker here.");
  if (worker.lastCall !== caller.call) {
    const assignment = state.assignments[worker.assignment ?? ""];
    const unread = messagesTo(state, worker).some(({ body }) => "brief" in body);
    if (!assignment || unread) throw new Refusal("You have no open assignment. Wait for the next brief.");
    if (assignment.parked) throw new Refusal("Your question is still with the maintainer. Wait for the answer.");
    host.append([event(assignment, caller.call)]);
  }
  return { outcome: "Received. Stop here; you will get a message if more is needed." };
}

const mostCallsBeforeReading = 5;

/** A message that waits behind the turn would come too late, so the work is not taken until that has been read. */
function beforeReading(host: Host, { id, worker, nudges }: Assignment, call: string): Event | undefined {
  const isUnread = ({ body, undelivered }: Message): boolean => "edited" in body || ("text" in body && !undelivered);
  if (!messagesTo(host.state, get(host.state.workers, worker)).some(isUnread)) return;
  const reason = `${worker} handed in its work with a message unread`;
  if ((nudges.unread ?? 0) >= mostCallsBeforeReading)
    return { type: "assignment.ended", assignment: id, call, ending: { kind: "unfinished", reason } };
  host.append([{ type: "assignment.nudged", assignment: id, nudge: "unread", reason }]);
  throw new Refusal("Not yet: a message is on its way to you. Act on it, and then call this again.");
}

/** The first gets a second try, and the second ends the attempt. */
function badResult(host: Host, { id, nudges }: Assignment, call: string, problem: string): Event {
  const reason = `its result is not valid: ${problem}`;
  if (nudges.result) return { type: "assignment.ended", assignment: id, call, ending: { kind: "unfinished", reason } };
  host.append([{ type: "assignment.nudged", assignment: id, nudge: "result", reason }]);
  throw new Refusal(`Your result is not valid, and you have one more try: ${problem}`);
}

function expect({ role, expects }: Assignment, tool: Assignment["expects"]): void {
  if (expects !== tool) throw new Refusal(`A ${role} may not call ${tool}. Your assignment ends with ${expects}.`);
}
