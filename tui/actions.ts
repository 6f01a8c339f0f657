import { homedir } from "node:os";
import { readBase64 } from "../src/api/base64.ts";
import type { Entry } from "../src/api/shapes.ts";
import { type Contents, contentsOf, draftKey, inputFrom, perform } from "../src/views/dialogs.ts";
import type { Action, Dialog, Field } from "../src/views/model.ts";
import { answerTitle } from "../src/views/offers.ts";
import { paragraph, present } from "../src/views/parts.ts";
import { inEditor } from "./editing.ts";
import type { Prompt, Store } from "./store.ts";

type Input = Action["input"];
/** Gives the terminal to another program while it works. */
export type Lend = (work: () => Promise<void>) => Promise<void>;

/** Carries out any action: its fields become text boxes, and what it shows becomes a pager. */
export function run(store: Store, action: Action, lend?: Lend): void {
  const { dialog } = action;
  if (!dialog) return send(store, action, {});
  if (dialog.fields && dialog.shows && lend) return store.attempt("editing", () => edit(store, action, dialog, lend));
  if (dialog.fields) return ask(store, action, dialog, 0, {});
  if (!dialog.shows) return show(store, action, dialog, { blocks: present(paragraph(dialog.about)) });
  store.attempt("reading", async () => show(store, action, dialog, await contentsOf(dialog, store.client.call)));
}

const send = (store: Store, action: Action, input: Input | undefined): void =>
  store.attempt(action.doing ?? action.label, () => perform(action, input, store.client.call));

function show(store: Store, action: Action, { title, confirm }: Dialog, { blocks, input }: Contents): void {
  // It may come late, and the keys that are being typed into a box are no answer to it.
  if (store.ui.prompt) throw new Error(`Close the box, and press ${action.key ?? "a"} again.`);
  const question = confirm ? { question: title, yes: () => send(store, action, input) } : undefined;
  store.set({ pager: { title, blocks: () => blocks, top: 0, confirm: question } });
}

/** Has the person's editor change a dialog's draft. What is refused comes back in a box, so that it is not lost. */
async function edit(store: Store, action: Action, dialog: Dialog, lend: Lend): Promise<string> {
  const { draft = "" } = await contentsOf(dialog, store.client.call);
  const field = dialog.fields?.[0] as Field;
  let text = draft;
  await lend(async () => void (text = await inEditor(draft)));
  if (text.trim() === draft.trim() || !text.trim()) return "Nothing was changed.";
  const act = (typed: string): Promise<string> => perform(action, inputFrom(field, typed), store.client.call);
  return act(text).catch((error: unknown) => {
    const box = { title: dialog.title, about: field.label, draft: draftKey(action, field) };
    store.drafts.set(box.draft, text);
    prompt(store, box, action.label, act);
    throw error;
  });
}

function ask(store: Store, action: Action, dialog: Dialog, index: number, earlier: Input): void {
  const { title, about, fields = [] } = dialog;
  const field = fields[index] as Field;
  const box = {
    title: fields.length > 1 ? `${title}, ${index + 1} of ${fields.length}` : title,
    about: present(about, field.label, hintFor(field)).join("\n"),
    optional: field.optional,
    initial: field.initial,
    draft: draftKey(action, field),
  };
  prompt(store, box, action.doing ?? action.label, async (typed) => {
    const path = field.kind === "image" && pathFrom(typed.trim());
    const value = path ? { [field.name]: readBase64(path, field.mostBytes ?? Infinity) } : inputFrom(field, typed);
    const input = { ...earlier, ...value };
    if (index < fields.length - 1) {
      store.drafts.set(box.draft, typed);
      // The next box opens at once, so that what is typed ahead is never taken for keys.
      return ask(store, action, dialog, index + 1, input);
    }
    const outcome = await perform(action, input, store.client.call);
    for (const sent of fields.slice(0, -1)) store.drafts.delete(draftKey(action, sent));
    return outcome;
  });
}

function hintFor({ kind, optional, proposed, suggestions }: Field): string {
  const others = suggestions && [...suggestions.filter((name) => name !== proposed), "a new name"].slice(-6);
  return present(
    kind === "image" && "Give the path of an image.",
    optional && (proposed ? `Enter takes ${proposed}.` : "Enter leaves it out."),
    others && `Or type ${others.join(", ")}.`,
  ).join(" ");
}

/** A terminal quotes or escapes the path of a file that is dropped on it, as if for a shell. */
const pathFrom = (typed: string): string =>
  typed.match(/^(['"])(.*)\1$/)?.[2] ?? typed.replaceAll(/\\(.)/g, "$1").replace(/^~(?=\/)/, homedir);

/** One box for a queue entry. An option that is picked there, by number or by name, asks what it always asks. */
export function answer(store: Store, entry: Entry, answers: Action[]): void {
  const { id, text: about } = entry;
  const options = answers.filter(({ option }) => option);
  const reply = answers.find(({ action }) => action === "answer");
  const box = { title: answerTitle(entry), about, options, words: Boolean(reply), draft: id };
  prompt(store, box, "answering", async (text) => {
    const picked = optionNamed(options, reply ? text : text.trim());
    if (picked?.dialog) return run(store, picked);
    return (await store.client.call("answer", { question: id, text, ...(picked ?? reply)?.input })).outcome;
  });
}

/** The option whose number or label is exactly this text. */
export const optionNamed = (options: Action[], text: string): Action | undefined =>
  options.find(({ option }) => String(option) === text) ??
  options.find(({ label }) => label.toLowerCase() === text.toLowerCase());

/** Opens a text box, with its draft. If what it submits is refused it opens again, so that nothing typed is lost. */
function prompt(
  store: Store,
  box: Pick<Prompt, "title" | "about" | "options" | "optional" | "words"> & { draft: string; initial?: string },
  doing: string,
  act: (text: string) => Promise<string | void>,
): void {
  const text = store.drafts.get(box.draft) ?? box.initial ?? "";
  const left = (typed: string): void => void store.drafts.set(box.draft, typed);
  function submit(typed: string): void {
    store.drafts.delete(box.draft);
    store.attempt(doing, () =>
      act(typed).catch((error: unknown) => {
        left(typed);
        if (!store.ui.prompt) prompt(store, box, doing, act);
        throw error;
      }),
    );
  }
  store.set({ prompt: { ...box, text, cursor: text.length, submit, left } });
}

/** Shows the report to a person who is back, unless their first key has opened something else. */
export function greet(store: Store, report: Action): void {
  if (!store.ui.prompt && !store.ui.pager && !store.ui.outcome) run(store, report);
}
