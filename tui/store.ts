import { LRUCache } from "lru-cache";
import type { Client } from "../src/api/client.ts";
import type { Sentence, Status } from "../src/api/shapes.ts";
import type { Action, Block, Source, View } from "../src/views/model.ts";
import { mostSentences } from "../src/views/sections/journal.ts";
import { mayHaveGone } from "../src/views/view.ts";
import type { Draft } from "./editing.ts";

/** What the TUI is given. `attach` gives the way back, if it returns while the person is still away. */
export type Options = {
  client: Client;
  view: View;
  up(): Promise<unknown>;
  attach(worker?: string): Promise<string | undefined>;
  notice?: string;
};

/** A text box. What it acts on is fixed when it opens, so rows that move meanwhile change nothing. */
export type Prompt = Draft & {
  title: string;
  about?: string;
  options?: Action[];
  /** Whether it may be sent empty. */
  optional?: boolean;
  /** Whether it takes words beside its options. A digit may then begin some, so nothing is sent before Enter. */
  words?: boolean;
  submit(text: string): void;
  /** Is given the text when the box is closed without sending it. */
  left(text: string): void;
  /** Sees each change, for a box that acts as it is typed in. */
  changed?(text: string): void;
};

/** Something to scroll through, and perhaps a question to answer once it is read. */
export type Pager = { title: string; blocks(): Block[]; top: number; confirm?: { question: string; yes(): void } };

export type Ui = {
  /** Null until the supervisor first answers. It is replaced whenever anything that it gives has changed. */
  source: Source | null;
  connected: boolean;
  /** The index of the section that has the focus. */
  section: number;
  /** By section: the selected row's key, and where it was, in case it goes. */
  selected: Record<string, { key: string; index: number }>;
  filter: string;
  prompt: Prompt | null;
  pager: Pager | null;
  /** How the last action went. */
  outcome: { text: string; tone: "cyan" | "green" | "red" } | null;
};

export type Store = Options & {
  readonly ui: Ui;
  /** What was typed in each box and has not been sent. */
  drafts: Map<string, string>;
  set(changes: Partial<Ui>): void;
  subscribe(listener: () => void): () => void;
  /** Runs some work, and shows how it ends. */
  attempt(doing: string, work: () => Promise<string | undefined | void>): void;
  /** Starts following the supervisor. Gives the way to stop. */
  connect(bell: () => void): () => void;
};

const reconnectAfter = 500;

export function createStore(options: Options): Store {
  const { client, view } = options;
  const listeners = new Set<() => void>();
  const answers = new LRUCache<string, { output?: unknown; status?: Status; asking?: boolean }>({ max: 32 });
  let log: Sentence[] = [];
  let ui: Ui = {
    source: null,
    connected: false,
    section: 0,
    selected: {},
    filter: "",
    prompt: null,
    pager: null,
    outcome: null,
  };

  function set(changes: Partial<Ui>): void {
    ui = { ...ui, ...changes };
    for (const listener of listeners) listener();
  }

  /** Each command is asked again after a change of the status. The log comes with the status. */
  const read: Source["read"] = (command, input) => {
    if (command === "log") return log as never;
    const key = JSON.stringify([command, input]);
    const answer = answers.get(key) ?? {};
    answers.set(key, answer);
    if (ui.connected && answer.status !== ui.source?.status && !answer.asking) {
      Object.assign(answer, { status: ui.source?.status, asking: true });
      const arrived = (output: unknown): void => {
        Object.assign(answer, { output, asking: false });
        set({ source: ui.source && { ...ui.source } });
      };
      client.call(command, input).then(arrived, (error: Error) => {
        if (ui.connected && !mayHaveGone(input)) set({ outcome: { text: error.message, tone: "red" } });
        arrived(answer.output);
      });
    }
    return answer.output as never;
  };

  function connect(bell: () => void): () => void {
    let hangUp: (() => void) | undefined;
    let timer: NodeJS.Timeout | undefined;
    const updated = (status: Status, sentences: Sentence[]): void => {
      const known = ui.source && new Set(ui.source.status.queue.map(({ id }) => id));
      if (known && status.queue.some(({ id }) => !known.has(id))) bell();
      log = [...log, ...sentences.filter(({ seq }) => seq > (log.at(-1)?.seq ?? 0))].slice(-mostSentences);
      set({ source: { status, actionTypes: view.actionTypes, read }, connected: true });
    };
    const lost = (): void => {
      if (!hangUp) return;
      if (ui.connected) set({ connected: false });
      timer = setTimeout(listen, reconnectAfter);
    };
    const listen = (): void => {
      hangUp = client.watch(updated, lost);
    };
    listen();
    return () => {
      const stop = hangUp;
      hangUp = undefined;
      clearTimeout(timer);
      stop?.();
    };
  }

  return {
    ...options,
    drafts: new Map(),
    get ui() {
      return ui;
    },
    set,
    connect,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    attempt(doing, work) {
      set({ outcome: { text: `${doing}…`, tone: "cyan" } });
      work().then(
        (text) => set({ outcome: text ? { text, tone: "green" } : null }),
        (error: Error) => set({ outcome: { text: error.message, tone: "red" } }),
      );
    },
  };
}
