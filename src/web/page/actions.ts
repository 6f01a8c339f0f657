import type { Detail, Entry, Status } from "../../api/shapes.ts";
import { proposedMilestone } from "../../features/bugs/milestone.ts";
import { limits } from "../../limits.ts";
import { attempt, openDialog } from "./dialog.ts";
import { type Child, h } from "./dom.ts";
import { diffOf, evidence, logsOf } from "./evidence.ts";
import { call } from "./server.ts";

const field = (label: string, control: HTMLElement): HTMLElement => h("label", {}, label, control);
const box = (label: string, name = "text"): HTMLElement =>
  field(label, h("textarea", { name, required: true, rows: 3 }));
const typed = (form: FormData, name = "text"): string => form.get(name) as string;

/** Takes one of an entry's options. Some deserve more than a click: the evidence, or a note. */
export function choose(entry: Entry, index: number, { base, release }: Status): void {
  const { id, item, kind, options } = entry;
  const option = kind === "question" ? undefined : options[index];
  const act = (): Promise<{ outcome: string }> => call("answer", { question: id, text: String(index + 1) });
  if (item && option === "land") land(item, base);
  else if (item && option === "send back") sendBack(item);
  else if (option === "approve" || (id === release?.entry && index === 0)) approve(entry, act);
  else attempt(act());
}

export function reply({ id, item, text }: Entry): void {
  openDialog({
    title: `Answer ${item ? `#${item}` : id}`,
    body: [h("p.prose", {}, text), box("Your answer")],
    confirm: { label: "Answer", act: (form) => call("answer", { question: id, text: typed(form) }) },
  });
}

export function tell(worker: string): void {
  openDialog({
    title: `Tell ${worker}`,
    body: box("Message"),
    confirm: { label: "Send", act: (form) => call("tell", { worker, text: typed(form) }) },
  });
}

export function raiseCap(): void {
  const amount = h("input", { name: "text", type: "number", min: 0, step: "any", required: true });
  openDialog({
    title: "Today's cap",
    body: field("The most to spend today in all, in dollars", amount),
    confirm: { label: "Set the cap", act: (form) => call("resume", { raiseCap: Number(typed(form)) }) },
  });
}

export function fileBug({ milestones }: Status): void {
  const options = milestones.map(({ name }) => h("option", { value: name }, name));
  const placeholder = proposedMilestone(milestones)?.name ?? "None";
  const accept = "image/png,image/jpeg,image/gif,image/webp";
  async function act(form: FormData): Promise<{ outcome: string }> {
    const picture = form.get("screenshot") as File;
    return call("bug", {
      title: typed(form, "title"),
      seen: typed(form, "seen"),
      expected: typed(form, "expected"),
      milestone: typed(form, "milestone").trim() || undefined,
      screenshot: picture.name ? await base64Of(picture) : undefined,
    });
  }
  openDialog({
    title: "File a bug",
    body: [
      field("Title", h("input", { name: "title", required: true, autocomplete: "off" })),
      box("What you saw", "seen"),
      box("What you expected", "expected"),
      field("Milestone", h("input", { name: "milestone", list: "milestones", placeholder, autocomplete: "off" })),
      h("datalist", { id: "milestones" }, options),
      field("Screenshot (optional)", h("input", { name: "screenshot", type: "file", accept })),
    ],
    confirm: { label: "File it", act },
  });
}

export function showDiff(item: string): void {
  openDialog({ title: `The change of #${item}`, wide: true, body: changeOf(item) });
}

export function showLogs(item: string): void {
  openDialog({ title: `The checks of #${item}`, wide: true, body: call("check-logs", { item }).then(logsOf) });
}

/** The yes is for the commit that was shown, and for no later one. */
function land(item: string, base: string): void {
  const seen = call("evidence", { item });
  openDialog({
    title: `Land #${item} on ${base}?`,
    wide: true,
    body: seen.then(caseFor),
    confirm: { label: "Land", act: async () => call("land", { item, head: (await seen).change?.head }) },
  });
}

/** `act` answers this very entry, so the yes cannot reach one that has replaced it. */
function approve({ item, text }: Entry, act: () => Promise<{ outcome: string }>): void {
  const asked = h("p.prose", {}, text);
  openDialog({
    title: item ? `Approve #${item}?` : "Approve this?",
    wide: true,
    body: item ? call("show", { item }).then(async (detail) => [asked, await caseFor(detail)]) : asked,
    confirm: { label: "Approve", act },
  });
}

function sendBack(item: string): void {
  openDialog({
    title: `Send #${item} back`,
    body: box("What should its coder do?"),
    confirm: { label: "Send back", act: (form) => call("send-back", { item, note: typed(form) }) },
  });
}

async function caseFor(detail: Detail): Promise<Child> {
  return [h("h3", {}, detail.title), evidence(detail), detail.change && (await changeOf(detail.id))];
}

const changeOf = async (item: string): Promise<Child> => diffOf((await call("diff", { item })).diff);

async function base64Of(file: File): Promise<string> {
  if (file.size > limits.screenshot)
    throw new Error(`${file.name} is larger than the limit of ${limits.screenshot} bytes.`);
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}
