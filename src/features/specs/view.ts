import type { Output } from "../../api/commands.ts";
import type { Item, Status } from "../../api/shapes.ts";
import { plural } from "../../api/text.ts";
import type { Block, Printed, Row, Summary, View } from "../../views/model.ts";
import { code, dim, paragraph, plain, present, toned } from "../../views/parts.ts";
import { stateOf } from "../../views/sections/items.ts";

type Spec = Status["specs"][number];

export const view: Partial<View> = {
  sections: [
    {
      title: "Specs",
      position: 8,
      empty: "No specs yet. Write one in specs/, and check it with `pipeline plan <spec>`.",
      rows: ({ status }) => status.specs.map((spec) => specRow(spec, status.items)),
    },
  ],
};

function specRow(spec: Spec, items: Item[]): Row {
  const { path, title, status, behaviours, built, problems, steps } = spec;
  const tone = status === "draft" ? "yellow" : "red";
  const trouble = `${status === "draft" ? "draft, " : ""}${plural(problems.length, "problem")}`;
  return {
    key: path,
    name: [plain(title)],
    right: [problems.length > 0 ? toned(tone, trouble) : dim(status)],
    progress: { done: built, total: behaviours },
    keywords: `${path} ${status}`,
    card: () => ({
      title: [plain(title)],
      badge: { text: status, tone: status === "approved" ? "green" : "dim" },
      blocks: present<Block>(
        { kind: "text", lines: [[dim(`${built} of ${plural(behaviours, "behaviour")} built · `), code(path)]] },
        { kind: "text", lines: problems.map((problem) => [toned(tone, problem)]) },
        { kind: "rows", rows: steps.map((step) => stepSummary(step, items)) },
        paragraph(advice(spec), "dim"),
      ),
    }),
  };
}

function stepSummary({ id, title, issue }: Spec["steps"][number], items: Item[]): Summary {
  const item = items.find((other) => other.id === issue);
  return {
    key: id,
    item: issue,
    name: [{ ...dim(`${id} `), width: 4 }, plain(title)],
    right: issue ? [dim(`#${issue}`)] : [],
    state: item ? stateOf(item) : { text: issue ? "filed" : "not filed", tone: "dim" },
  };
}

function advice({ path, status, problems, steps, built, behaviours }: Spec): string | undefined {
  if (status === "draft") return "Nothing is filed until its status is approved.";
  if (problems.length > 0 || built === behaviours || steps.every(({ issue }) => issue)) return undefined;
  return `\`pipeline plan ${path} --apply\` files the steps.`;
}

export function printedPlan(plan: Output<"plan">): Printed {
  const { path, title, status, behaviours, built, problems, steps, orphaned, outcome } = plan;
  const rows = [
    ...steps.map(({ id, title: step, issue, state }) => [id, step, state, issue && `#${issue}`]),
    ...orphaned.map(({ issue, title: was }) => ["", was, "orphaned", `#${issue}`]),
  ];
  return [
    `${title} (${path}): ${status}, with ${built} of ${plural(behaviours, "behaviour")} built`,
    rows.length > 0 && [["STEP", "TITLE", "STATE", "ISSUE"], ...rows],
    problems.map((problem) => `warning: ${problem}`).join("\n"),
    outcome,
  ];
}
