import type { Client } from "../api/client.ts";
import { type Action, type ActionType, type Offer, sectionTitles } from "./model.ts";

const reporting: Offer = {
  label: "What happened",
  input: {},
  dialog: { title: "Since your last look", shows: { report: "period" } },
};

/** The actions that look back, or at other projects. */
export const recordActions: ActionType[] = [
  {
    action: "report",
    command: "period",
    hasOwnCommand: true,
    key: "w",
    help: "Show what has happened since your last look",
    on: "section",
    offer: (section) => section === sectionTitles.items && reporting,
  },
  {
    action: "transcript",
    command: "transcript",
    key: "T",
    help: "Show the item's conversations",
    on: "item",
    offer: ({ id, step }) => ({
      ...reading(id, `The conversations about #${id}`),
      disabled: step ? undefined : `#${id} has not started.`,
    }),
  },
  {
    action: "transcript",
    command: "transcript",
    key: "T",
    help: "On the manager, show its own",
    on: "worker",
    offer: ({ name, role }) => name === role && reading(name, `The conversation of the ${name}`),
  },
  {
    action: "projects",
    command: "projects",
    key: "W",
    help: "List the projects on this machine",
    on: "section",
    offer: (section) =>
      section === sectionTitles.items && {
        label: "All projects",
        input: {},
        dialog: { title: "Projects on this machine", shows: { report: "projects" } },
      },
  },
];

const reading = (item: string, title: string): Offer => ({
  label: "Transcript",
  input: { item },
  dialog: { title, shows: { item, report: "transcript" } },
});

const noteEvery = 60_000;

/**
 * Gives the function that a front end calls when it opens and at each key or click: a screen that was left open all
 * night has not been looked at. After an absence, `show` is given the report.
 */
export function noticeActivity(call: Client["call"], show: (report: Action) => void): () => void {
  let last = 0;
  return () => {
    if (Math.abs(Date.now() - last) < noteEvery) return;
    last = Date.now();
    call("activity", {}).then(
      ({ isBack }) => isBack && show({ action: "report", command: "period", key: "w", ...reporting }),
      // If this is not noted, that only makes the next report start earlier.
      () => {},
    );
  };
}
