import type { Choice, Entry, Subject } from "../../core/entry.ts";
import { approved } from "../../specs/edit.ts";
import { fileIssue } from "../../tracker/filing.ts";
import type { Host } from "../host.ts";
import { submit } from "./specs.ts";

/** Answers an entry about something that is no item. It is not raised again. */
export async function settle(
  host: Host,
  entry: Entry,
  subject: Subject,
  { action, label }: Choice,
): Promise<{ outcome: string }> {
  if (subject.kind === "spec" && action === "approve")
    return { outcome: submit(host, subject.path, approved(subject.text)) };
  let outcome = "left as it is";
  if (subject.kind === "stranger" && action === "reply") {
    const [title = "", ...rest] = label.split("\n");
    const issue = await fileIssue(host, { title, body: rest.join("\n").trim(), from: subject.number });
    outcome = `filed as #${issue.id}`;
  } else if (subject.kind === "orphan" && action === "approve") {
    const id = String(subject.number);
    await host.tracker.note(id, { key: "orphan", text: "Its step was removed from its spec.", close: true });
    const { issue } = host.state.items[id] ?? {};
    if (issue) host.append([{ type: "issue.seen", issue: { ...issue, open: false } }]);
    outcome = "closed";
  } else if ((subject.kind === "milestone" || subject.kind === "parent") && action === "approve") {
    await host.tracker.forge?.close({ kind: subject.kind, number: subject.number });
    outcome = "closed";
  }
  // A look at the tracker may have taken it down in the meantime.
  if (host.state.queue[entry.id]) host.append([{ type: "entry.closed", entry: entry.id, answer: outcome }]);
  return { outcome };
}
