import type { Entry, Status } from "../src/api/shapes.ts";
import type { Action, ActionType, Block, Row, View } from "../src/views/model.ts";
import { actionsOn, answersTo } from "../src/views/offers.ts";
import { plain, textOf, toned } from "../src/views/parts.ts";
import { answer, type Lend, run } from "./actions.ts";
import { digits, listOf, subjectsInReach } from "./selection.ts";
import type { Store } from "./store.ts";

/** What only Ink knows, or can do. */
export type Terminal = { columns: number; rows: number; quit(): void; lend: Lend };

export type Binding = {
  keys: string[];
  help: string;
  /** What the key is called now, if not always the same. */
  name?(store: Store): string;
  /** Why the key does nothing now. */
  disabled?(store: Store): string | false | undefined;
  press(store: Store, terminal: Terminal, key: string): void;
};

/** The one table of keys. It drives the handlers, the footer, the help and the manual. */
export const bindingsOf = (view: View): Binding[] => [
  ...Array.from(
    Map.groupBy(view.actionTypes, ({ key }) => key),
    ([key, types]) => actionBinding(key, types),
  ),
  ...steering,
  ...browsing(view),
  {
    keys: ["?"],
    name: () => "help",
    help: "Show these keys",
    press: (store) => store.set({ pager: { title: "Keys", blocks: () => helpOf(view), top: 0 } }),
  },
  { keys: ["q", "ctrl-c"], name: () => "quit", help: "Quit; the work goes on", press: (_, { quit }) => quit() },
];

export const keyNames = ({ keys }: Binding): string => keys.join(", ").replace(/^1, .*([1-9])/, "1–$1");

const helpOf = (view: View): Block[] => [
  {
    kind: "text",
    lines: bindingsOf(view).map((binding) => [toned("cyan", keyNames(binding).padEnd(17)), plain(binding.help)]),
  },
  {
    kind: "text",
    heading: "In a text box",
    lines: [[plain("Enter sends, ctrl-j starts a new line, ctrl-g opens $EDITOR, and Escape keeps the draft.")]],
  },
];

const noWorker = "No worker is on this row. Select one in Workers.";

/** A key does the nearest of the actions that have it. */
function actionBinding(key: string, actionTypes: ActionType[]): Binding {
  const { action, on, unavailable } = actionTypes[0] as ActionType;
  const missing = on === "worker" ? noWorker : on === "item" ? "Select an item first." : "That cannot be done here.";
  const nearest = (store: Store): Action | undefined =>
    subjectsInReach(store).flatMap((subject) => actionsOn(subject, { status: statusOf(store), actionTypes }))[0];
  return {
    keys: [key],
    help: actionTypes.map(({ help }) => help).join(". "),
    name: (store) => nearest(store)?.action ?? action,
    disabled: (store) => (nearest(store) ?? { disabled: unavailable ?? missing }).disabled,
    press: (store, { lend }) => run(store, nearest(store) as Action, lend),
  };
}

/** A key that is not disabled has a subject, so the status has come. */
const statusOf = ({ ui }: Store): Status => ui.source?.status as Status;

const takesAnswer = (entry: Entry, store: Store): boolean =>
  answersTo(entry, statusOf(store)).some(({ option, command }) => option || command === "answer");

/** The selected row's own entry, or else the first that takes an answer. */
function entryInReach(store: Store): Entry | undefined {
  const { row } = listOf(store);
  const queue = store.ui.source?.status.queue ?? [];
  const own = row?.subject?.entry ?? queue.find(({ item }) => item && item === row?.item);
  return own ?? queue.find((entry) => takesAnswer(entry, store));
}

const workerInReach = (store: Store): string | undefined =>
  subjectsInReach(store).find(({ worker }) => worker)?.worker?.name;

/** What only a terminal offers. */
const steering: Binding[] = [
  {
    keys: ["a"],
    name: () => "answer",
    help: "Answer the row's queue entry, or else the first: type an option's number, or a reply",
    disabled(store) {
      const entry = entryInReach(store);
      if (!entry) return "Nothing needs an answer.";
      return !takesAnswer(entry, store) && "This takes no answer. It goes once its cause is mended.";
    },
    press(store) {
      const entry = entryInReach(store) as Entry;
      answer(store, entry, answersTo(entry, statusOf(store)));
    },
  },
  {
    keys: ["o"],
    name: () => "attach",
    help: "Go to the worker's window; tmux shows the way back",
    disabled: (store) => !workerInReach(store) && noWorker,
    press(store, { lend }) {
      const worker = workerInReach(store);
      store.attempt("attaching", async () => {
        let wayBack: string | undefined;
        await lend(async () => void (wayBack = await store.attach(worker)));
        return wayBack;
      });
    },
  },
  {
    keys: ["u"],
    help: "Start the supervisor, if it has gone",
    disabled: ({ ui }) => ui.connected && "The supervisor is running.",
    press: (store) => store.attempt("starting the supervisor", () => store.up().then(() => "started")),
  },
];

const move = (keys: string[], help: string, to: (index: number, page: number) => number): Binding => ({
  keys,
  help,
  press(store, terminal) {
    const { section, rows, index: from } = listOf(store);
    const index = Math.max(Math.min(to(from, Math.ceil(terminal.rows / 2)), rows.length - 1), 0);
    const row = rows[index];
    if (row) store.set({ selected: { ...store.ui.selected, [section.title]: { key: row.key, index } } });
  },
});

const turn = (keys: string[], help: string, to: (section: number, key: string) => number): Binding => ({
  keys,
  help,
  press: (store, _, key) => store.set({ section: to(store.ui.section, key) }),
});

/** The keys that change only what is shown. */
const browsing = ({ sections }: View): Binding[] => [
  {
    keys: ["enter"],
    help: "Show all of the row's detail",
    disabled: (store) => !listOf(store).row && "There is no row here.",
    press(store) {
      const row = listOf(store).row as Row;
      const latest = (): Row => listOf(store).rows.find(({ key }) => key === row.key) ?? row;
      store.set({ pager: { title: textOf(row.card().title), blocks: () => latest().card().blocks, top: 0 } });
    },
  },
  move(["j", "down"], "Next row", (index) => index + 1),
  move(["k", "up"], "Previous row", (index) => index - 1),
  move(["pagedown"], "Down a page", (index, page) => index + page),
  move(["pageup"], "Up a page", (index, page) => index - page),
  move(["g", "home"], "First row", () => 0),
  move(["G", "end"], "Last row", () => Infinity),
  turn(["tab", "right"], "Next view", (section) => (section + 1) % sections.length),
  turn(["shift-tab", "left"], "Previous view", (section) => (section + sections.length - 1) % sections.length),
  turn(digits.slice(0, sections.length), sections.map(({ title }) => title).join(", "), (_, key) =>
    digits.indexOf(key),
  ),
  {
    keys: ["/"],
    name: () => "filter",
    help: "Filter the rows",
    press(store) {
      const text = store.ui.filter;
      const changed = (filter: string): void => store.set({ filter });
      const box = { title: "Filter", optional: true, changed, submit: changed, left: () => changed("") };
      store.set({ prompt: { ...box, text, cursor: text.length } });
    },
  },
  {
    keys: ["escape"],
    help: "Back out: of a box, a page, the filter, a view",
    press: (store) => store.set(store.ui.filter ? { filter: "" } : { section: 0 }),
  },
];
