import type { Item, Promotion } from "../api/shapes.ts";
import { dollars } from "../api/text.ts";
import type { ActionType, Block } from "./model.ts";
import { bold, code, dim, paragraph, plain, present } from "./parts.ts";

/** A person's own work on a change, and on the branches. */
export const byHandActions: ActionType[] = [
  {
    action: "reword",
    command: "reword",
    key: "m",
    help: "Reword the item's commit message in $EDITOR, with no new review",
    unavailable: "Select a change that waits for you.",
    on: "item",
    offer: ({ id, ...item }) =>
      waitsForPerson(item) && {
        label: "Reword",
        input: { item: id },
        dialog: {
          title: `Reword #${id}`,
          shows: { item: id, report: "message" },
          fields: [{ name: "message", label: "The commit's message. Its trailers are added.", kind: "text" }],
          confirm: "Reword",
        },
      },
  },
  {
    action: "checkout",
    command: "checkout",
    key: "C",
    help: "Make a folder with the item's change, ready to run",
    unavailable: "Select a change that waits for you, or that has landed.",
    on: "item",
    offer: ({ id, landed, ...item }) =>
      (waitsForPerson(item) || landed !== null) && {
        label: "Check out",
        input: { item: id },
        doing: `setting up #${id}`,
        outcome: "{path}\n{outcome}",
      },
  },
  {
    action: "amend",
    command: "amend",
    key: "A",
    help: "Take your edits in that folder, and check again",
    unavailable: "Select a change that waits for you.",
    on: "item",
    offer: ({ id, ...item }) => waitsForPerson(item) && { label: "Amend", input: { item: id } },
  },
  {
    action: "revert",
    command: "revert",
    key: "R",
    help: "Revert what the item landed",
    unavailable: "Select an issue that has landed.",
    on: "item",
    offer: ({ id, landed }) =>
      landed !== null &&
      /^\d+$/.test(id) && {
        label: "Revert",
        input: { item: id },
        dialog: {
          title: `Revert #${id}?`,
          about: "The revert is checked, and lands as any change does. The issue is then open, but not queued.",
          confirm: "Revert",
        },
      },
  },
  {
    action: "promote",
    command: "promote",
    key: "P",
    help: "Merge the base into the default branch: shows the commits, then asks",
    unavailable: "The base has nothing over the default branch.",
    on: "project",
    offer: (_, { base, branch }) =>
      branch !== null &&
      branch.ahead > 0 && {
        label: "Promote",
        input: { apply: true },
        dialog: { title: `Merge ${base} into ${branch.default}?`, shows: { report: "promotion" }, confirm: "Promote" },
        doing: "promoting",
      },
  },
];

const waitsForPerson = ({ status, step }: Pick<Item, "status" | "step">): boolean =>
  step !== null && (status === "asking" || status === "stopped");

export const promotionBlocks = ({ outcome, commits, obstacle }: Promotion): Block[] =>
  present<Block>(
    { kind: "text", lines: [[bold(`${outcome}.`)]] },
    commits.length > 0 && {
      kind: "text",
      lines: commits.flatMap(({ sha, subject, item, costUsd, proof }) => [
        [code(sha.slice(0, 10)), plain(` ${subject}`)],
        [dim(`  ${item ? `#${item} · ${dollars(costUsd)} · ${proof}` : "no item's record has it"}`)],
      ]),
    },
    paragraph(obstacle, "yellow"),
  );
