import type { Allowed, Entry, Item, Status } from "../api/shapes.ts";
import { type ActionType, type Dialog, type Offer, sectionTitles } from "./model.ts";

/** The actions that every run has. One that is added here appears in the CLI, the TUI, the page and MCP. */
export const actionTypes: ActionType[] = [
  {
    action: "tell",
    command: "tell",
    key: "t",
    help: "Tell the selected worker, or the item's",
    on: "worker",
    offer: ({ name }) => ({
      label: `Tell ${name}`,
      input: { worker: name },
      dialog: { title: `Tell ${name}`, fields: [{ name: "text", label: "Message", kind: "text" }], confirm: "Send" },
      doing: `telling ${name}`,
      outcome: `${name}: {outcome}`,
    }),
  },
  {
    action: "pause",
    command: "pause",
    key: "p",
    help: "Pause",
    on: "project",
    offer: (_, { paused }) => !paused && { label: "Pause", input: {} },
  },
  {
    action: "resume",
    command: "resume",
    key: "p",
    help: "Resume after a pause",
    on: "project",
    offer: (_, { paused }) => paused && { label: "Resume", input: {} },
  },
  {
    action: "land",
    command: "land",
    key: "l",
    help: "Land the item, or else the first that is ready: shows the evidence, then asks",
    unavailable: "Nothing is ready to land.",
    on: "entry",
    offer: (entry, status) => entry.kind === "land" && landing(entry, status),
  },
  {
    action: "diff",
    command: "diff",
    key: "d",
    help: "Show the item's diff",
    on: "item",
    offer: (item) => showing(item, "diff", "Diff", `The change of #${item.id}`),
  },
  {
    action: "check-logs",
    command: "check-logs",
    key: "v",
    help: "Show the logs of the item's checks",
    on: "item",
    offer: (item) => showing(item, "check-logs", "Check logs", `The checks of #${item.id}`),
  },
  {
    action: "new",
    command: "add",
    key: "n",
    help: "File an issue",
    on: "section",
    offer: (section) =>
      section === sectionTitles.items && { label: "New issue", input: {}, dialog: issue, outcome: "filed as #{id}" },
  },
  {
    action: "start",
    command: "start",
    key: "s",
    help: "Start the item ahead of the others",
    on: "item",
    offer: ({ id, status }) => ({
      label: "Start",
      input: { item: id },
      disabled: ["queued", "stopped", "closed"].includes(status) ? undefined : `#${id} has started already.`,
      personOnly: status !== "queued",
    }),
  },
  {
    action: "stop",
    command: "stop",
    key: "x",
    help: "Stop the item, and keep its work",
    on: "item",
    offer: ({ id, status }) => ({
      label: "Stop",
      input: { item: id },
      disabled: status === "closed" || status === "stopped" ? `#${id} is ${status} already.` : undefined,
      dialog: {
        title: `Stop #${id}?`,
        about: "Its worker is closed in the middle of its turn. The work is kept, and a retry carries it on.",
        confirm: "Stop",
      },
    }),
  },
  {
    action: "retry",
    command: "retry",
    key: "r",
    help: "Reset the item's attempts, and carry on at the step that stopped",
    on: "item",
    offer: (item) => ({ label: "Retry", input: { item: item.id }, disabled: unless(item, "retry", "has not stopped") }),
  },
  {
    action: "send-back",
    command: "send-back",
    key: "e",
    help: "Send the item back to its coder, with a note",
    on: "item",
    offer: (item) => ({ ...sendingBack(item.id), disabled: unless(item, "send-back", "has no work in progress") }),
  },
  {
    action: "raise-cap",
    command: "cap",
    key: "c",
    help: "Set today's cap",
    on: "section",
    offer: (section) => section === sectionTitles.spend && settingCap,
  },
  {
    action: "point",
    command: "point",
    key: "s",
    help: "Put the milestone first",
    on: "milestone",
    offer: ({ name }) => ({ label: "Put first", input: { milestone: name } }),
  },
  {
    action: "pause-milestone",
    command: "point",
    key: "x",
    help: "Pause the milestone",
    on: "milestone",
    offer: ({ name }) => ({ label: "Pause it", input: { milestone: name, pause: true } }),
  },
  {
    action: "reset-milestones",
    command: "point",
    key: "z",
    help: "Undo all pointing and pausing of milestones",
    unavailable: "No milestone goes first or is paused.",
    on: "section",
    offer: (section, { milestones }) =>
      section === sectionTitles.milestones &&
      milestones.some(({ pointed, paused }) => pointed || paused) && {
        label: "Undo all pointing and pausing",
        input: {},
      },
  },
];

const unless = ({ id, allows }: Item, command: Allowed, why: string): string | undefined =>
  allows?.includes(command) === false ? `#${id} ${why}.` : undefined;

const showing = ({ id, step }: Item, report: "diff" | "check-logs", label: string, title: string): Offer => ({
  label,
  input: { item: id },
  disabled: step ? undefined : `#${id} has not started.`,
  dialog: { title, shows: { item: id, report } },
});

export const landing = ({ item }: Entry, { base }: Status): Offer => ({
  label: "Land",
  input: { item },
  dialog: { title: `Land #${item} on ${base}?`, shows: { item: item as string, report: "landing" }, confirm: "Land" },
  doing: `landing #${item}`,
});

export const sendingBack = (item: string): Offer => ({
  label: "Send back",
  input: { item },
  dialog: {
    title: `Send #${item} back`,
    fields: [{ name: "note", label: "What should its coder do?", kind: "text" }],
    confirm: "Send back",
  },
});

export const settingCap: Offer = {
  label: "Set today's cap",
  input: {},
  dialog: {
    title: "Today's cap",
    fields: [{ name: "usd", label: "The most to spend today in all, in dollars", kind: "dollars" }],
    confirm: "Set the cap",
  },
};

const issue: Dialog = {
  title: "New issue",
  fields: [
    {
      name: "title",
      rest: "body",
      label: "The first line is its title. Any further lines are its body.",
      kind: "text",
    },
  ],
  confirm: "File it",
};
