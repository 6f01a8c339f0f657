import type { Status } from "../../api/shapes.ts";
import { limits } from "../../limits.ts";
import type { Field, View } from "../../views/model.ts";
import { proposedMilestone } from "./milestone.ts";

export const view: Partial<View> = {
  actionTypes: [
    {
      action: "bug",
      command: "bug",
      key: "b",
      help: "File a bug: asks what was seen and expected, the milestone and a screenshot",
      on: "project",
      offer: (_, status) => ({
        label: "File a bug",
        input: {},
        dialog: { title: "File a bug", fields: fieldsOf(status), confirm: "File it" },
      }),
    },
  ],
};

const fieldsOf = ({ milestones }: Status): Field[] => [
  { name: "title", label: "Title", kind: "line", mostBytes: limits.title },
  { name: "seen", label: "What you saw", kind: "text", mostBytes: limits.statement },
  { name: "expected", label: "What you expected", kind: "text", mostBytes: limits.statement },
  {
    name: "milestone",
    label: "Milestone",
    kind: "line",
    optional: true,
    mostBytes: limits.title,
    proposed: proposedMilestone(milestones)?.name,
    suggestions: milestones.map(({ name }) => name),
  },
  { name: "screenshot", label: "Screenshot", kind: "image", optional: true, mostBytes: limits.screenshot },
];
