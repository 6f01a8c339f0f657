import type { Key } from "ink";
import { type Draft, edited, inEditor, inserted } from "./editing.ts";
import type { Binding, Terminal } from "./keys.ts";
import { layoutOf, pagerLines } from "./layout.ts";
import type { Pager, Prompt, Store } from "./store.ts";

const named = {
  upArrow: "up",
  downArrow: "down",
  leftArrow: "left",
  rightArrow: "right",
  pageUp: "pageup",
  pageDown: "pagedown",
  home: "home",
  end: "end",
  return: "enter",
  escape: "escape",
  tab: "tab",
  backspace: "backspace",
  delete: "delete",
};
const controls: Record<string, string> = { "\r": "enter", "\n": "ctrl-j", "\t": "tab", "\x7f": "backspace" };

/** The keys in one piece of input. Fast typing arrives as one string. */
export function keysIn(input: string, key: Key): string[] {
  const name = Object.entries(named).find(([flag]) => key[flag as keyof Key])?.[1];
  if (name === "enter" && (key.meta || key.shift)) return ["ctrl-j"];
  if (name) return [name === "tab" && key.shift ? "shift-tab" : name];
  if (key.ctrl) return [`ctrl-${input}`];
  return Array.from(
    input,
    (character) =>
      controls[character] ??
      (character < " " ? `ctrl-${String.fromCharCode(character.charCodeAt(0) + 96)}` : character),
  );
}

export function press(store: Store, bindings: Binding[], terminal: Terminal, key: string): void {
  const { prompt, pager, outcome } = store.ui;
  if (outcome && outcome.tone !== "cyan") store.set({ outcome: null });
  if (prompt) return inPrompt(store, terminal, prompt, key);
  if (pager) return inPager(store, terminal, pager, key);
  const binding = bindings.find(({ keys }) => keys.includes(key));
  const why = binding?.disabled?.(store);
  if (why) store.set({ outcome: { text: why, tone: "red" } });
  else binding?.press(store, terminal, key);
}

/** A paste is text and never keys, so outside a box it does nothing. */
export function paste(store: Store, text: string): void {
  const { prompt } = store.ui;
  if (prompt) change(store, prompt, inserted(prompt, text.replaceAll(/\r\n?/g, "\n")));
  else store.set({ outcome: { text: "Nothing was pasted. Press a key that opens a box first.", tone: "red" } });
}

function change(store: Store, prompt: Prompt, to: Draft): void {
  store.set({ prompt: { ...prompt, ...to } });
  prompt.changed?.(to.text);
}

function inPrompt(store: Store, terminal: Terminal, prompt: Prompt, key: string): void {
  const picks = !prompt.words && prompt.text === "" && prompt.options?.some(({ option }) => String(option) === key);
  if (key === "escape" || key === "ctrl-c") {
    store.set({ prompt: null });
    prompt.left(prompt.text);
  } else if (picks || (key === "enter" && (prompt.text.trim() || prompt.optional))) {
    store.set({ prompt: null });
    prompt.submit(picks ? key : prompt.text);
  } else if (key === "ctrl-g") {
    const edit = async (): Promise<void> => {
      const text = await inEditor(prompt.text);
      change(store, prompt, { text, cursor: text.length });
    };
    store.attempt("editing", () => terminal.lend(edit));
  } else {
    change(store, prompt, edited(prompt, key));
  }
}

function inPager(store: Store, terminal: Terminal, pager: Pager, key: string): void {
  const visible = layoutOf(store, terminal).height - 2;
  const page = Math.max(visible - 1, 1);
  const moves: [keys: string[], by: number][] = [
    [["j", "down"], 1],
    [["k", "up"], -1],
    [[" ", "pagedown"], page],
    [["b", "pageup"], -page],
    [["g", "home"], -Infinity],
    [["G", "end"], Infinity],
  ];
  const by = moves.find(([keys]) => keys.includes(key))?.[1];
  if (by !== undefined) {
    const lowest = pagerLines(pager, terminal.columns).length - visible;
    return store.set({ pager: { ...pager, top: Math.max(Math.min(pager.top + by, lowest), 0) } });
  }
  // Any other key answers a question with no.
  if (!pager.confirm && !["escape", "q", "enter", "ctrl-c"].includes(key)) return;
  store.set({ pager: null });
  if (key.toLowerCase() === "y") pager.confirm?.yes();
  else if (pager.confirm) store.set({ outcome: { text: "Nothing was done.", tone: "green" } });
}
