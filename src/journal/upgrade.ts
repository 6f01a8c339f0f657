// Version 0.1.0 wrote a few events in another shape. They are converted as they are read; the file is never rewritten.

type OldSubject = { kind: string; number?: number; path?: string; text?: string };
type OldEntry = {
  type?: string;
  kind: string;
  source?: string;
  grants?: string;
  seat?: { role: string; name: string };
  subject?: OldSubject;
  manager?: string;
};
type OldTree = { wiki?: { codeBase?: string; codeHead?: string | null } };
type OldEvent = {
  type: string;
  manager?: string;
  reason?: string;
  note?: { kind: string };
  entry?: OldEntry;
  result?: { tree?: OldTree };
};

const externalStops = /^(its claim was lost|pull request #\d+ was closed|somebody else pushed|its issue was closed)/;

/** A line of the journal in today's shape. One that has that shape already, or is damaged, is left as it is. */
export function upgraded(event: OldEvent): object {
  switch (event.type) {
    case "entry.opened":
      return event.entry && !event.entry.type ? { ...event, entry: upgradedEntry(event.entry) } : event;
    case "assignment.asked":
      return event.manager ? { ...event, held: true } : event;
    case "manager.dismissed":
      return { ...event, type: "worker.dismissed", worker: "manager" };
    case "item.moved":
      return event.note?.kind === "ci" ? { ...event, note: { ...event.note, isFix: true } } : event;
    case "item.stopped":
      return externalStops.test(event.reason ?? "") ? { ...event, external: true } : event;
    case "effect.done": {
      const tree = event.result?.tree;
      if (!tree?.wiki?.codeBase) return event;
      const { codeBase: base, codeHead: head, ...wiki } = tree.wiki;
      return { ...event, result: { ...event.result, tree: { ...tree, wiki, code: { base, head } } } };
    }
    default:
      return event;
  }
}

/** Entries had no `type`. It follows from the optional fields that they had. */
function upgradedEntry({ seat, subject, manager, ...entry }: OldEntry): object {
  if (subject) return { ...entry, ...fieldsOf(subject), ...(manager && { held: true }) };
  if (seat) return { ...entry, type: "no-model", role: seat.role, task: seat.name };
  if (entry.grants) return { ...entry, type: "approval" };
  if (entry.kind === "worker") return { ...entry, type: "unreachable" };
  if (entry.source === "daily cap") return { ...entry, type: "daily-cap" };
  return { ...entry, type: entry.source === "release" ? "release" : "notice" };
}

function fieldsOf({ kind, number, path, text }: OldSubject): object {
  if (kind === "stranger") return { type: kind, number };
  if (kind !== "spec") return { type: "finished", group: kind, number };
  return { type: "spec-notice", path, request: { heading: `Spec: ${path}`, prompt: "consults/order", text } };
}
